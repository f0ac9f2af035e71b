"""The library: one function for each thing that a command does. `casino` exports them.

Each takes what people pass, holds the defaults, and returns a result that can show itself. Heavy
libraries are imported by the modules that need them, so this file and `defaults` import none.
"""

"""The command line: a file for each command, which parses, calls the library and prints.

`casino` imports each of its functions when it is first used, so `casino --help` loads none.
"""

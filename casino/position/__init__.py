"""A position as plain data: its checks, its text, and the table that plays it."""

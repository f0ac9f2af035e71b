"""A paytable from a file: TOML, or a table saved from a spreadsheet."""

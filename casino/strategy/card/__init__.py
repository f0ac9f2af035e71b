"""The strategy card: rules as data, their words, and the interpreter that plays them."""

"""The fair ceiling: the best play of a set of worlds, by one who has to find out which he is in."""

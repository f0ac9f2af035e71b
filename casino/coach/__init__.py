"""What a move is worth in dollars, on what the player knows: advice, and the review of a hand."""

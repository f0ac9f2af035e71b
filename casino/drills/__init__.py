"""Drills: positions set as puzzles, the judging of a try, and when each comes back."""

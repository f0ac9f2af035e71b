"""Fits the evaluator's weights. It is no part of the installed package."""

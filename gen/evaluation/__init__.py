"""Scores for any system's replies."""

"""The vectors that a new model's token embedding starts from."""

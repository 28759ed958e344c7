"""Looking inside a trained classifier."""

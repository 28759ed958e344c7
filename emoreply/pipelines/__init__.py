"""Training runs from data to result, with their options."""

"""Users' files: reading whatever they saved as records, and writing records out."""

"""Published corpora by name: their downloads, and a reader for each layout of its own."""

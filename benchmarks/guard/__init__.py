"""The guard's classifier: its data, its recipe and its scores."""

"""Token ids in flat arrays, and batches of them."""

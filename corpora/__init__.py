"""Text in: from files to records, token ids and batches."""

"""Generators and rerankers as tasks for the shared training loop."""

"""Babbling: the reply generator, its training and its search."""

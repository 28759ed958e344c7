"""How each bundled model is rebuilt."""

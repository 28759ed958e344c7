"""The page and the JSON calls of `emoreply serve`. They need the `serve` extra."""

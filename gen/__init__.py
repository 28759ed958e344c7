"""Writing replies: the generator, its networks, decoding, training and evaluation."""

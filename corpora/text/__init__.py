"""From raw text to tokens: normalising, tokenizers and vocabularies."""

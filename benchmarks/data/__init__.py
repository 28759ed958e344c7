"""Our model-written and model-labelled data, and the sets drawn from public corpora."""

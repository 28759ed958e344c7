"""The generators' networks: Babbling and its parts, ECM's memories, and BERT as a UniLM."""

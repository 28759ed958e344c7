"""The generators' networks: Babbling and its parts, and ECM's memories."""

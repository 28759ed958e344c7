"""The classifiers' networks. Each paper's parts are in the module of its name."""

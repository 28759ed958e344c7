"""A module for each command. Each imports torch only once its flags have parsed."""

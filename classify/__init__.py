"""Emotion classifiers for single texts and dialogues."""

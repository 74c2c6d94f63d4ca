"""Feedback, episodes, and proposals for keeping the memory small."""

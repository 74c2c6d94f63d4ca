"""Secrets, and who may read what."""

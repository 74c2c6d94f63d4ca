"""Secrets, who may read what, and what was taken back before it was published."""

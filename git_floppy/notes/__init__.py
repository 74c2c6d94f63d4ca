"""Changing notes. Every change goes through a `Changeset`."""

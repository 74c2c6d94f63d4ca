"""Snapshots of a whole workspace, kept outside it."""

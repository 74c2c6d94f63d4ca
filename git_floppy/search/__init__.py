"""Ranking notes for a query, and telling which are alike or stale."""

"""Committing memory and exchanging it with remotes."""

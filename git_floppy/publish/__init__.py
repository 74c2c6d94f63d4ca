"""Exchanging commits with remotes."""

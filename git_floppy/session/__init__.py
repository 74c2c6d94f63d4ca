"""The start block: what an agent needs to begin work."""

"""The shell hooks, shipped as package data."""

"""Adapters for agent applications."""

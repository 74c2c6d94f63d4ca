"""The settings: their schema, their file syntax and their layers."""

"""Cloning stores, linking them into place and moving notes into them."""

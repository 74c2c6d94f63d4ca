"""Where each scope of the memory really is, and which repository publishes it."""

"""Finding notes, and learning which of them help."""

"""A scope as a whole: its notes, pointers, sizes, focuses and usage, and what was taken back."""

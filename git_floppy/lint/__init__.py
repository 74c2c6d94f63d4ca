"""The rules that a memory must satisfy at any one moment."""

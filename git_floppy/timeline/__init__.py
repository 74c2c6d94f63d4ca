"""Who changed which note, and when: the commits of the memory, read note by note."""

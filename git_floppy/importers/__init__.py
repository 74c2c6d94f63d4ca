"""Reading other tools' memories, and copying them into ours."""

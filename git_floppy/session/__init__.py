"""What an agent needs at the start of work: the start block, the diary and tasks."""

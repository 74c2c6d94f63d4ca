"""The rules that a change must satisfy to be committed or pushed."""

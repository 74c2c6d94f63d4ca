"""The private diary and tasks, and the reminders about them."""

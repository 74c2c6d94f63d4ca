"""What a wrap commits, and with which message."""

"""What the rules of several daemons use."""

"""What people decide about findings and daemons, and what follows from it."""

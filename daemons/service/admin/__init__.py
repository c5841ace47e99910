"""What an operator does now and then: examine, pause, purge and give access."""

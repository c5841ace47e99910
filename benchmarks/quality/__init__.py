"""How often the judged rules are right, on data that other people labelled."""

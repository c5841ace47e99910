"""The `llm` signal: what Claude is told, how it is reached, and what may come back."""

"""One mechanism of reading meaning each. Signals measure; instruments decide what to raise."""

// Only the bookmark that comes back is wanted.
RETURN 1

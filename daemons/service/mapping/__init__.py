"""`init`: a first guess at the mapping, from names and from what the values look like."""

"""One daemon each: a pure function of the graph, the date and its signals."""

"""One folder for each daemon. A rule is a pure function of the graph, the date and its signals."""

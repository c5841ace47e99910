"""Work that spans the layers: imports, runs and the scheduler."""

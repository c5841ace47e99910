CREATE INDEX FOR ()-[r:<<type>>]-() ON (r.daemons_argument)

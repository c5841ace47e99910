CREATE INDEX <<name>> IF NOT EXISTS FOR (n:DaemonMade) ON (n.<<key>>)

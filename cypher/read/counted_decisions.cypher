// Every decision that counts for or against a daemon, oldest first, with the signals of its finding.
MATCH (d:DaemonMade:Decision) WHERE d.counts_as IS NOT NULL AND d.rule IN $rules
MATCH (f:DaemonMade:Finding {id: d.finding})
RETURN f.id AS finding, d.rule AS rule, d.counts_as AS counts_as, f.signals AS signals ORDER BY d.event

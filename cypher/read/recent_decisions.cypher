// The decisions that the rejection brake counts, newest first.
MATCH (d:DaemonMade:Decision {daemon: $daemon}) WHERE d.event > $since AND d.counts_as IS NOT NULL
  AND ($rule IS NULL OR d.rule = $rule)
RETURN properties(d) AS props ORDER BY d.event DESC LIMIT $window

MATCH (e:DaemonMade) WHERE e.id STARTS WITH $prefix
RETURN collect(e.id) AS ids

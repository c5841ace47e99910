MATCH (n:DaemonMade) WHERE n.id STARTS WITH 'results:' RETURN collect(n.id) AS ids

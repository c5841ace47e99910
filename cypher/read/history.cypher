MATCH (e:DaemonMade) WHERE e.subject = $subject AND e:Event
RETURN properties(e) AS props ORDER BY e.seq DESC LIMIT $limit

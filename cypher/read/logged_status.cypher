MATCH (e:DaemonMade) WHERE e.subject = $subject AND e:Event AND e.kind IN $kinds
RETURN e.kind AS kind ORDER BY e.seq DESC LIMIT 1

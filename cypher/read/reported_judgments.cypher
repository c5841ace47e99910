MATCH (j:DaemonMade:Judgment {state: 'awaiting-outcome'})
MATCH (e:DaemonMade) WHERE e.subject = j.id AND e:Event AND e.kind = 'outcome.observed'
RETURN j.id AS id, max(e.at) AS at ORDER BY at, id

MATCH (:<<start>>)-[r:<<type>>]->(:<<end>>)
RETURN CASE WHEN r.daemon IS NULL THEN 'human' WHEN r.accepted_by IS NULL THEN 'machine' ELSE 'accepted' END AS origin,
       count(r) AS count

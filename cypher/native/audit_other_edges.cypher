MATCH (a)-[r]->(b) WHERE NOT type(r) IN $known AND any(label IN labels(a) + labels(b) WHERE label IN $ours)
RETURN type(r) AS type, count(r) AS count, count(r.daemon) AS machine ORDER BY type

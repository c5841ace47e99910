MATCH (n:<<label>>) WHERE NOT n:DaemonMade
WITH labels(n) AS labels, [key IN $keys | n[key]] AS values, count(*) AS count
RETURN labels, values, count ORDER BY count DESC LIMIT $limit

MATCH (n:<<label>>) WHERE n.id IS NOT NULL
WITH n.id AS id, count(*) AS times WHERE times > 1
RETURN id, times

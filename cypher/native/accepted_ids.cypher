MATCH (n:<<label>>) WHERE n.daemon IS NOT NULL AND n.accepted_by IS NOT NULL
RETURN collect(n.id) AS ids

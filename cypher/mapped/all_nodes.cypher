MATCH (n:<<labels>>) WHERE (NOT n:DaemonMade OR n.accepted_by IS NOT NULL)
  AND all(key IN keys($where) WHERE n[key] IN $where[key])
RETURN elementId(n) AS key, labels(n) AS labels, properties(n) AS props

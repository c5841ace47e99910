MATCH (n:<<labels>>) WHERE NOT n:DaemonMade OR n.accepted_by IS NOT NULL
RETURN elementId(n) AS key, labels(n) AS labels, properties(n) AS props

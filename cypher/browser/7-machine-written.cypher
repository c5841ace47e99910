// Everything a machine wrote, counted
CALL {
  MATCH (n:DaemonMade)
  RETURN [one IN labels(n) WHERE NOT one IN ['DaemonMade', 'Flag', 'Proposal']][0] AS what, n AS item
  UNION ALL
  MATCH ()-[r]->() WHERE r.daemon IS NOT NULL
  RETURN type(r) AS what, r AS item
}
WITH what, item WHERE NOT coalesce(item.daemon, '') STARTS WITH 'person:' AND coalesce(item.verdict, '') <> 'edit'
RETURN item.daemon AS daemon, what, count(*) - count(item.accepted_by) AS machine,
  count(item.accepted_by) AS machine_then_accepted
ORDER BY daemon, what

// The names of the people who have decided or edited.
MATCH (d:DaemonMade:Decision) RETURN collect(DISTINCT d.by) AS names

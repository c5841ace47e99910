// The ends' labels are checked afterwards, against the nodes that were read.
MATCH (a)-[r:<<type>>]->(b) WHERE $pages = 1 OR id(r) % $pages = $page
RETURN collect(id(a)) AS starts, collect(id(b)) AS ends, collect(r.daemon IS NOT NULL) AS machine

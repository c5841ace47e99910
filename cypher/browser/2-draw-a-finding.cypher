// Draw a finding (put its id in place of ID)
MATCH (f:DaemonMade) WHERE f.id STARTS WITH 'ID' AND f:Finding
OPTIONAL MATCH p = (f)-[:ABOUT]->(c)
RETURN f, p,
  COLLECT { MATCH q = (c)--(:Argument)--() RETURN q LIMIT 40 } AS arguments,
  COLLECT { MATCH q = (c)--(:!Finding) RETURN q LIMIT 20 } AS links
LIMIT 50

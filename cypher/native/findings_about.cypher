UNWIND $ids AS id
MATCH (f:DaemonMade:Finding)-[r:ABOUT]->(:Claim {id: id})
RETURN f.id AS finding, id AS claim, properties(r) AS props

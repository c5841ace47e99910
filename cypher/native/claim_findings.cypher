MATCH (:Claim {id: $id})<-[:ABOUT]-(f:DaemonMade:Finding)
RETURN properties(f) AS props ORDER BY f.status_at DESC LIMIT $limit

UNWIND $ids AS id
MATCH (f:DaemonMade {id: id}) WHERE f:Finding
RETURN f {.id, .daemon, .rule, .summary, .status, text: f.texts[0]} AS props
ORDER BY f.status = 'open' DESC, f.urgent DESC, f.weight DESC, f.id LIMIT $limit

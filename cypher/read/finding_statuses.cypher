MATCH (f:DaemonMade:Finding {daemon: $daemon})
RETURN collect([f.id, f.status]) AS pairs

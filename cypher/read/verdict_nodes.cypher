// All that the gate needs of a verdict is whether it has been answered. The rest is its author's.
UNWIND $ids AS id
MATCH (v:DaemonVerdict) WHERE elementId(v) = id
RETURN collect(v {id: id, .processed_at}) AS nodes

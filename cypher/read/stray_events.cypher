// Ids are unique, so this finds every double, and whatever a walk by number would pass over.
MATCH (e:DaemonMade:Event)
WHERE NOT coalesce(e.seq >= 1 AND e.id = 'event:' + toStringOrNull(e.seq), false)
RETURN e.id AS id, e.seq AS seq LIMIT $limit

MATCH (s:Source) WHERE s.retracted OR s.superseded_by IS NOT NULL
MATCH (s)<-[:CITES]-(c) WHERE NOT s.id IN coalesce(c.reaffirmed_sources, [])
RETURN DISTINCT c.id

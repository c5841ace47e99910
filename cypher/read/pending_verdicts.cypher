// Neo4j keeps no time of creation and reuses its own ids, so those only order verdicts that give no time.
MATCH (v:DaemonVerdict) WHERE v.processed_at IS NULL AND NOT v:DaemonMade
WITH v ORDER BY CASE WHEN v.at IS :: ZONED DATETIME THEN v.at END, id(v)
RETURN collect(elementId(v)) AS keys

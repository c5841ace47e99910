// A person gives a verdict no id, so Neo4j's own stands in, within one transaction.
UNWIND $rows AS row
MATCH (v:DaemonVerdict) WHERE elementId(v) = row[0]
SET v += row[1]
RETURN count(v) AS count

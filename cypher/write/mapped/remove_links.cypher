UNWIND $rows AS key
MATCH ()-[r]->() WHERE elementId(r) = key
DELETE r
RETURN count(*) AS count

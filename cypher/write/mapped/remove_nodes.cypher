UNWIND $rows AS key
MATCH (n) WHERE elementId(n) = key AND NOT EXISTS { (n)--() }
DELETE n
RETURN count(*) AS count

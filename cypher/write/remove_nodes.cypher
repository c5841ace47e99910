UNWIND $rows AS id
MATCH (n:<<label>> {id: id}) WHERE NOT EXISTS { (n)--() }
DELETE n
RETURN count(*) AS count

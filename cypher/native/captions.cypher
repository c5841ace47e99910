UNWIND $ids AS id
MATCH (n:<<label>> {id: id})
RETURN id, [key IN $keys | left(toStringOrNull(n[key]), $length)] AS values

MATCH (a:Author) RETURN a.id AS id, a.name AS name, a.neutral AS neutral

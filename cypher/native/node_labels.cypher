MATCH (n:<<label>> {id: $id}) UNWIND labels(n) AS label RETURN collect(label) AS labels

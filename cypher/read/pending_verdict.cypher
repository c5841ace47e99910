// Anything may have been typed here, even a date that the driver cannot read. So values are cut to size,
// and one of a type that no verdict needs comes back as null.
MATCH (v:DaemonVerdict) WHERE elementId(v) = $key AND v.processed_at IS NULL AND NOT v:DaemonMade
RETURN COLLECT {
  UNWIND keys(v) AS key
  WITH key, v[key] AS value WHERE key <> 'at' OR NOT value IS :: ZONED DATETIME
  RETURN [left(key, 80), CASE
    WHEN value IS :: STRING THEN left(value, $characters)
    WHEN value IS :: LIST<STRING> THEN [one IN value[..$items] | left(one, $characters)]
    WHEN value IS :: INTEGER THEN value
    WHEN value IS :: DATE THEN toString(value)
  END] ORDER BY key LIMIT $items
} AS fields

SHOW FULLTEXT INDEXES YIELD name, state, populationPercent, labelsOrTypes, properties, entityType
WHERE entityType = 'NODE' AND labelsOrTypes = $labels AND properties = $keys
RETURN name, state, populationPercent AS percent

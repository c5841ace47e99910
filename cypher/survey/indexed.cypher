SHOW INDEXES YIELD labelsOrTypes, properties WHERE size(properties) = 1
RETURN collect([labelsOrTypes[0], properties[0]]) AS indexed

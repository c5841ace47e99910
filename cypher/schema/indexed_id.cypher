// For a graph whose ids already repeat, or are already indexed.
CREATE INDEX <<name>> IF NOT EXISTS FOR (n:<<label>>) ON (n.id)

// Those of our indexes that cannot answer yet. After a crash Neo4j may be rebuilding some.
// params:
CYPHER 25
SHOW INDEXES YIELD name, state, populationPercent
WHERE name STARTS WITH 'decisis_' AND state <> 'ONLINE'
RETURN name, state, populationPercent AS percent

// The number of the last migration applied, or 0.
// params:
CYPHER 25
MATCH (migration:DecisisMigration)
RETURN coalesce(max(migration.number), 0) AS number

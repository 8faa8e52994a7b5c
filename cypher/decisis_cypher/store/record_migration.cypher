// Records that a migration has been applied whole.
// params: number, name
CYPHER 25
MERGE (migration:DecisisMigration {number: $number})
ON CREATE SET migration.name = $name, migration.appliedAt = datetime.realtime('Z')

// The batches of events after a position, as they are stored.
// params: tenant, after, limit
CYPHER 25
MATCH (batch:DecisisEvents {tenant: $tenant}) USING INDEX batch:DecisisEvents(tenant, position)
WHERE batch.position > $after
WITH batch ORDER BY batch.tenant, batch.position LIMIT $limit
RETURN elementId(batch) AS element, batch.position AS position, batch.cells AS cells, batch.keyName AS keyName

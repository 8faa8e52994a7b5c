// Keeps each node's present state as a past revision, then changes it. A null removes a property.
// The caller holds the locks.
// params: tenant, changes, author, now, key
CYPHER 25
UNWIND $changes AS change
MATCH (node:Node {tenant: $tenant, id: change.id})
CREATE (past:DecisisRevision)
SET past = properties(node)
SET node += change.properties,
    node.revision = node.revision + 1,
    node.updatedAt = $now,
    node.updatedBy = $author,
    node.keyId = $key.id,
    node.keyName = $key.name,
    node.unindexedSince = $now
RETURN properties(node) AS node

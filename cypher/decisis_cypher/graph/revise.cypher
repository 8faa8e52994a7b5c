// Keeps each node's present state as a past revision, then changes it. A null removes a property.
// The caller holds the locks.
// params: tenant, changes, now, key
CYPHER 25
UNWIND $changes AS change
MATCH (node:Node {tenant: $tenant, id: change.id})
CREATE (past:DecisisRevision)
SET past = properties(node), past.inheritedSubjects = null
SET node += change.properties
SET node.actionKey = toLower(toStringOrNull(node.action)),
    node.policyKey = toLower(toStringOrNull(node.policyApplied)),
    node.revision = node.revision + 1,
    node.changedParts = change.parts,
    node.updatedAt = $now,
    node.updatedBy = change.author,
    node.keyId = $key.id,
    node.keyName = $key.name,
    node.unindexedSince = $now
LET resolution = coalesce(change.properties.resolution, CASE WHEN past.status = 'PROPOSED' THEN node.status END)
WITH collect(node) AS nodes, $now AS now, collect({
  type: CASE
    WHEN node.status = 'SUPERSEDED' AND past.status <> 'SUPERSEDED' THEN 'SUPERSEDED'
    WHEN change.properties.isWithdrawn THEN 'WITHDRAWN'
    WHEN node:Decision AND resolution IN ['ACTIVE', 'COMPLETED'] THEN 'ACCEPTED'
    WHEN node:Decision AND resolution = 'REJECTED' THEN 'REJECTED'
    ELSE 'UPDATED'
  END,
  node: node, author: change.author, fields: change.fields
}) AS events
// include: events/append
UNWIND nodes AS node
RETURN properties(node) AS node

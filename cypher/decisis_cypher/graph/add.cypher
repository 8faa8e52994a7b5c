// Creates nodes, then the edges that are not there yet, and returns each edge as it is stored.
// The caller holds the locks on the ends, and rolls back if `deleted` names any node: creating a node
// waits for a deletion of its id that is under way, so only afterwards is that list certain.
// No edge comes twice. They are not merged: planned on an empty store, a MERGE scans every edge of its type.
// `told` names the ends of an edge that get an event for it.
// params: tenant, nodes, edges, now, key
CYPHER 25
CALL () {
  UNWIND $nodes AS row
  CREATE (node:Node:$(row.label))
  SET node = row.properties,
      node.tenant = $tenant,
      node.createdAt = coalesce(row.properties.createdAt, $now),
      node.recordedAt = $now,
      node.updatedAt = $now,
      node.keyId = $key.id,
      node.keyName = $key.name,
      node.idKey = CASE row.label WHEN 'Decision' THEN nullIf(toLower(row.properties.id), row.properties.id) END,
      node.actionKey = toLower(row.properties.action),
      node.policyKey = toLower(row.properties.policyApplied),
      node.unindexedSince = CASE WHEN row.searchable THEN $now END
  RETURN collect({type: 'ADDED', node: node, author: row.properties.author}) AS added
}
CALL () {
  UNWIND $edges AS row
  MATCH (source:Node {tenant: $tenant, id: row.source}) USING INDEX source:Node(tenant, id)
  MATCH (target:Node {tenant: $tenant, id: row.target}) USING INDEX target:Node(tenant, id)
  LET stored = head(COLLECT {
    MATCH (source)-[edge]->(target) WHERE toString(type(edge)) = row.type
    RETURN {metadata: edge.metadata, createdAt: edge.createdAt}
  })
  LET createdAt = coalesce(row.createdAt, $now)
  CALL (row, source, target, stored, createdAt) {
    FILTER stored IS NULL
    CREATE (source)-[:$(row.type) {
      metadata: row.metadata, author: row.author, keyId: $key.id, createdAt: createdAt, recordedAt: $now
    }]->(target)
  }
  RETURN collect(coalesce(stored, {metadata: row.metadata, createdAt: createdAt, isNew: true})) AS edges,
         collect([node IN [source, target] WHERE stored IS NULL AND node.id IN row.told | {
           type: 'LINKED', node: node, author: row.author, edge: [row.source, row.type, row.target],
           isOfSelection: target.feedbackOn IS NOT NULL
         }]) AS linked
}
LET events = added + coll.flatten(linked), now = $now
// include: events/append
RETURN edges,
       COLLECT {
         UNWIND $nodes AS row
         MATCH (deleted:DecisisDeleted {tenant: $tenant, id: row.properties.id})
         RETURN deleted.id
       } AS deleted

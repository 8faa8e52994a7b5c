// Creates nodes, then the edges that are not there yet, and returns each edge as it is stored.
// The caller holds the locks on the ends, and rolls back if `deleted` names any node: creating a node
// waits for a deletion of its id that is under way, so only afterwards is that list certain.
// The index is named, since a plan made while the store was empty would scan for each edge of a large first write.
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
      node.unindexedSince = CASE WHEN row.searchable THEN $now END
}
CALL () {
  UNWIND $edges AS row
  MATCH (source:Node {tenant: $tenant, id: row.source}) USING INDEX source:Node(tenant, id)
  MATCH (target:Node {tenant: $tenant, id: row.target}) USING INDEX target:Node(tenant, id)
  MERGE (source)-[edge:$(row.type)]->(target)
  ON CREATE SET edge.metadata = row.metadata,
                edge.author = row.author,
                edge.keyId = $key.id,
                edge.createdAt = coalesce(row.createdAt, $now),
                edge.recordedAt = $now
  RETURN collect(edge {.metadata, .createdAt}) AS edges
}
RETURN edges,
       COLLECT {
         UNWIND $nodes AS row
         MATCH (deleted:DecisisDeleted {tenant: $tenant, id: row.properties.id})
         RETURN deleted.id
       } AS deleted

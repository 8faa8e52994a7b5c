// A page of what holds the texts of these nodes: each itself, then its revisions, outgoing edges, votes and servings.
// params: tenant, ids, skip, limit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
CALL (node, id) {
  RETURN 'node' AS holder, node AS entity
  UNION ALL
  MATCH (past:DecisisRevision {tenant: $tenant, id: id}) WHERE past.revision IS NOT NULL
  RETURN 'revision' AS holder, past AS entity
  UNION ALL
  MATCH (node)-[edge]->(:Node)
  RETURN 'edge' AS holder, edge AS entity
  UNION ALL
  MATCH (vote:DecisisVote {tenant: $tenant, subject: id}) WHERE vote.id IS NOT NULL
  RETURN 'vote' AS holder, vote AS entity
  UNION ALL
  MATCH (serving:DecisisServing {tenant: $tenant, subject: id}) WHERE serving.author IS NOT NULL
  RETURN 'serving' AS holder, serving AS entity
}
WITH id, holder, entity, elementId(entity) AS element
ORDER BY id, holder <> 'node', element SKIP $skip LIMIT $limit
// The driver is slow to build times, and they hold no text.
RETURN id, holder, element, entity {.*, createdAt: null, recordedAt: null, updatedAt: null} AS properties

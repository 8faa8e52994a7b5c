// Removes selections with their edges, the feedback on them and their events. It remembers no id and makes no event:
// those would pile up too. Returns the edges by which they, or their feedback, were for or against a learning.
// An event that shares its batch with others is blanked, so that those keep their positions. The feed is locked,
// because events/number may be about to write to the same batches.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (selection:Node {tenant: $tenant, id: id})
SET selection.lock = true
LET evidence = COLLECT {
  UNWIND [selection] + COLLECT { MATCH (selection)-[:LEADS_TO]->(vote:Outcome) RETURN vote } AS source
  MATCH (source)-[edge:INFORMED|CONTRADICTS]->(learning:Learning)
  RETURN [source.id, type(edge), learning.id]
}
LET nodes = [selection] + COLLECT {
  MATCH (selection)-[:LEADS_TO]->(vote:Outcome) WHERE vote.feedbackOn = selection.id RETURN vote
}
WITH coll.flatten(collect(nodes)) AS nodes, coll.flatten(collect(evidence)) AS evidence
MATCH (feed:DecisisGuard {tenant: $tenant, name: 'events'})
SET feed.lock = true
REMOVE feed.lock
CALL (nodes) {
  UNWIND nodes AS node
  UNWIND [node.updatedAt] + COLLECT {
    MATCH (past:DecisisRevision {tenant: $tenant, id: node.id}) WHERE past.revision IS NOT NULL RETURN past.updatedAt AS time
    UNION
    MATCH (node)-[edge]-() UNWIND [edge.recordedAt, edge.removedAt] AS time RETURN time
  } AS time
  WITH time, collect(DISTINCT node.id) AS gone
  MATCH (batch:DecisisEvents {tenant: $tenant, recordedAt: time}) USING INDEX batch:DecisisEvents(tenant, recordedAt)
  // A rule's VOTED names no selection, but was recorded with the feedback.
  LET rows = [row IN [at IN range(0, batch.count - 1) | batch.cells[12 * at..12 * at + 12]] | CASE
    WHEN row[0] = 'SELECTION' AND (row[2] = 'VOTED' OR any(id IN [row[3], row[9], row[11]] WHERE id IN gone))
    THEN [cell IN row | ''] ELSE row
  END]
  CALL (batch, rows) {
    WHEN all(row IN rows WHERE row[0] = '') THEN DELETE batch
    ELSE SET batch.cells = coll.flatten(rows)
  }
}
CALL (nodes) {
  UNWIND nodes AS vote
  FILTER vote:Outcome
  MATCH (past:DecisisRevision {tenant: $tenant, id: vote.id}) WHERE past.revision IS NOT NULL
  DELETE past
}
FOREACH (node IN nodes | DETACH DELETE node)
WITH evidence
UNWIND evidence AS edge
RETURN edge

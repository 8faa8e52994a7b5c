// Erases each node with its edges, history, search entries and votes, and remembers only its id.
// What it superseded is now superseded by its own successors.
// `affected` are the nodes whose status or outcome depends on it, or once did.
// `evidence` are its edges for or against a learning.
// A decision whose option or outcome it is, or once was, loses its entries too, and is queued for the indexer.
// In place of fields, each event has the `buckets` of its node's subjects.
// params: tenant, ids, buckets, author, now, key
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
LET affected = COLLECT {
  MATCH (node)-[:SUPERSEDES]->(old:Node) RETURN old.id AS other
  UNION
  MATCH (node)-[:UNLINKED {type: 'SUPERSEDES'}]->(old:Node) RETURN old.id AS other
  UNION
  MATCH (node:Outcome)<-[:LEADS_TO]-(decision:Decision) RETURN decision.id AS other
}
LET evidence = COLLECT {
  MATCH (node)-[edge:INFORMED|CONTRADICTS]-(:Node) WHERE endNode(edge):Learning
  RETURN [startNode(edge).id, type(edge), endNode(edge).id]
}
LET events = [{type: 'DELETED', node: node, author: $author, fields: $buckets[id]}] + COLLECT {
  MATCH (node)-[edge:!UNLINKED]-(other:Node) WHERE NOT other.id IN $ids
  RETURN {
    type: 'UNLINKED', node: other, author: $author, edge: [startNode(edge).id, type(edge), endNode(edge).id],
    isOfSelection: node:Selection
  }
} + COLLECT {
  MATCH (successor:Node)-[:SUPERSEDES]->(node)-[:SUPERSEDES]->(old:Node) WHERE NOT EXISTS { (successor)-[:SUPERSEDES]->(old) }
  UNWIND [successor, old] AS other
  RETURN {type: 'LINKED', node: other, author: $author, edge: [successor.id, 'SUPERSEDES', old.id]}
}
CALL (node) {
  MATCH (successor:Node)-[later:SUPERSEDES]->(node)-[earlier:SUPERSEDES]->(old:Node)
  MERGE (successor)-[handed:SUPERSEDES]->(old)
  ON CREATE SET handed = properties(later),
                handed.reason = earlier.reason,
                handed.recordedAt = CASE
                  WHEN earlier.recordedAt > later.recordedAt THEN earlier.recordedAt ELSE later.recordedAt
                END
}
CALL (id) {
  MATCH (past:DecisisRevision {tenant: $tenant, id: id}) WHERE past.revision IS NOT NULL
  DELETE past
}
CALL (id) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: id}) WHERE entry.generation IS NOT NULL AND entry.part IS NOT NULL
  DELETE entry
}
CALL (node) {
  MATCH (node)<-[edge:CHOSEN|REJECTED|LEADS_TO|UNLINKED]-(owner:Decision)
  LET type = coalesce(edge.type, type(edge))
  FILTER type IN ['CHOSEN', 'REJECTED'] OR type = 'LEADS_TO' AND node:Outcome
  FILTER NOT owner.id IN $ids
  WITH DISTINCT owner
  SET owner.partsVersion = coalesce(owner.partsVersion, 0) + 1, owner.unindexedSince = datetime.realtime('Z')
  MATCH (entry:DecisisEntry {tenant: $tenant, id: owner.id}) WHERE entry.generation IS NOT NULL AND entry.part IS NOT NULL
  DELETE entry
}
CALL (id) {
  MATCH (vote:DecisisVote {tenant: $tenant, subject: id}) WHERE vote.id IS NOT NULL
  DELETE vote
}
CALL (id) {
  MATCH (serving:DecisisServing {tenant: $tenant, subject: id}) WHERE serving.author IS NOT NULL
  DELETE serving
}
MERGE (:DecisisDeleted {tenant: $tenant, id: id})
WITH collect(node) AS nodes, coll.flatten(collect(affected)) AS affected, coll.flatten(collect(evidence)) AS evidence,
     coll.flatten(collect(events)) AS events, $now AS now
// include: events/append
FOREACH (node IN nodes | DETACH DELETE node)
RETURN affected, evidence

// Removes selections with their edges and the feedback on them. Their ids are not remembered: that would pile up too.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (selection:Node {tenant: $tenant, id: id})
SET selection.lock = true
CALL (selection) {
  MATCH (selection)-[:LEADS_TO]->(vote:Outcome) WHERE vote.feedbackOn = selection.id
  CALL (vote) {
    MATCH (past:DecisisRevision {tenant: $tenant, id: vote.id}) WHERE past.revision IS NOT NULL
    DELETE past
  }
  DETACH DELETE vote
}
DETACH DELETE selection

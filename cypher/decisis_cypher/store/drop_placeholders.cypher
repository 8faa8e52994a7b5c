// Clauses that take a `decision`, and remove the bare "Unknown" outcome that a release stored in place of `firstOutcome`.
// One that has other edges stays, and so does one that hides an earlier verdict, since the outcome has to read the same.
// An outcome that a request of its own recorded has a fingerprint. The id counts as deleted, so no restore brings it back.
// params:
CYPHER 25
MATCH (decision)-[:LEADS_TO]->(placeholder:Outcome {result: 'UNKNOWN', revision: 1})
WHERE coalesce(placeholder.content, '') = '' AND placeholder.feedbackOn IS NULL AND placeholder.fingerprint IS NULL
  AND COUNT { (placeholder)--() } = 1
  AND NOT EXISTS {
    MATCH (decision)-[:LEADS_TO]->(other:Outcome) WHERE other.result IS NOT NULL AND other.createdAt < placeholder.createdAt
  }
SET decision.firstOutcome = 'UNKNOWN', decision.unindexedSince = datetime.realtime('Z')
MERGE (:DecisisDeleted {tenant: placeholder.tenant, id: placeholder.id})
CALL (decision) {
  MATCH (past:DecisisRevision {tenant: decision.tenant, id: decision.id}) WHERE past.revision IS NOT NULL
  SET past.firstOutcome = 'UNKNOWN'
}
CALL (placeholder) {
  MATCH (entry:DecisisEntry {tenant: placeholder.tenant, id: placeholder.id})
  WHERE entry.generation IS NOT NULL AND entry.part IS NOT NULL
  DELETE entry
}
DETACH DELETE placeholder

// Each node with what its edges say of it: its successors, oldest first, and a decision's latest result.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
RETURN properties(node) AS node,
       COLLECT {
         MATCH (node)<-[edge:SUPERSEDES]-(successor:Node)
         RETURN {id: successor.id, reason: edge.reason}
         ORDER BY edge.recordedAt, successor.id
       } AS successors,
       head(COLLECT {
         MATCH (node)-[:LEADS_TO]->(outcome:Outcome)
         WHERE outcome.result IS NOT NULL
         RETURN outcome.result
         ORDER BY outcome.createdAt DESC, outcome.recordedAt DESC, outcome.id DESC
         LIMIT 1
       }) AS result

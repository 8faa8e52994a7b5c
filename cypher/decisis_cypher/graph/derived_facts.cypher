// Each node with what its edges say of it: its successors, oldest first, and the result that counts.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
// include: graph/counted_outcome
RETURN properties(node) AS node,
       COLLECT {
         MATCH (node)<-[edge:SUPERSEDES]-(successor:Node)
         RETURN {id: successor.id, reason: edge.reason}
         ORDER BY edge.recordedAt, successor.id
       } AS successors,
       counted.result AS result, counted.proposer IS NOT NULL AS byProposer

// Each decision with its options, its outcomes and the edges that a record can state. Only `whole` gives the long texts.
// Git cannot erase, so what is about a subject is not named.
// params: tenant, ids, whole
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id}) WHERE node.kind = 'DECISION'
RETURN node {
         .*, createdAt: toString(node.createdAt), recordedAt: toString(node.recordedAt), updatedAt: toString(node.updatedAt),
         content: CASE WHEN $whole THEN node.content END, context: CASE WHEN $whole THEN node.context END,
         rationale: CASE WHEN $whole THEN node.rationale END
       } AS node,
       COLLECT {
         MATCH (node)-[edge:CHOSEN|REJECTED]->(option:Node)
         RETURN [option.id, option.label, option.content, type(edge) = 'CHOSEN', option.rationale]
         ORDER BY edge.createdAt, option.id
       } AS options,
       COLLECT {
         MATCH (node)-[:LEADS_TO]->(outcome:Outcome)
         RETURN [outcome.id, outcome.result, outcome.label, outcome.content, toString(outcome.createdAt),
                 outcome.proposer IS NOT NULL OR outcome.subjects IS NOT NULL]
         ORDER BY outcome.createdAt, outcome.recordedAt, outcome.id
       } AS outcomes,
       COLLECT {
         MATCH (node)-[edge:INFORMED|SUPERSEDES|WOULD_SUPERSEDE]-(other:Node)
         RETURN [startNode(edge).id, type(edge), endNode(edge).id, CASE WHEN other.subjects IS NULL THEN other.label ELSE 'a record' END]
       } AS edges

// The decisions that have an edge by which one of these nodes can be a part of them.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
CALL (node) {
  MATCH (node)<-[edge:CHOSEN|REJECTED|LEADS_TO|WOULD_SUPERSEDE]-(decision:Decision) RETURN edge, decision
  UNION ALL
  MATCH (node)-[edge:INFORMED]->(decision:Decision) RETURN edge, decision
}
FILTER decision.tenant = $tenant
RETURN id, node.kind AS kind, type(edge) AS type, decision.id AS decision, decision.status AS status

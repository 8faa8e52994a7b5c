// What followed a decision, oldest first: the actions, outcomes and decisions that it led to, and the decisions
// that it informed. The walk stops at another decision: what came of that one belongs to its own context.
// params: tenant, id, limit
CYPHER 25
MATCH (decision:Node {tenant: $tenant, id: $id})
CALL (decision) {
  MATCH (decision)-[edge:LEADS_TO|CHOSEN WHERE startNode(edge).id = $id OR NOT startNode(edge):Decision]->+(node)
  RETURN DISTINCT node
  UNION
  MATCH (decision)-[:INFORMED]->(node:Decision)
  RETURN node
}
FILTER node <> decision AND node:Action|Outcome|Decision AND node.tenant = $tenant
WITH node ORDER BY node.createdAt, node.id LIMIT $limit
RETURN collect(properties(node)) AS nodes

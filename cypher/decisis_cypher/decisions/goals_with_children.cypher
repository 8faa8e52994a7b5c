// The newest active goals, each with its newest children, and how many there are of both.
// What is only a proposer's gets the places that are left. A child's `outcome` is the one that gives its result.
// params: tenant, workspaces, goalLimit, childLimit
CYPHER 25
MATCH (goal:Goal {tenant: $tenant, status: 'ACTIVE'})
USING INDEX goal:Goal(tenant, status, createdAt, id)
WHERE goal.createdAt IS NOT NULL AND goal.id IS NOT NULL AND goal:Node
  AND ($workspaces IS NULL OR goal.workspace IN $workspaces)
WITH goal ORDER BY goal.createdAt DESC, goal.id DESC
WITH collect(goal) AS goals
UNWIND goals[..$goalLimit] AS goal
CALL (goal) {
  MATCH (goal)-[edge:LEADS_TO|CHOSEN|REJECTED]->(child:Node) WHERE NOT coalesce(child.isWithdrawn, false)
  WITH child, collect(type(edge)) AS edges
  ORDER BY child.proposer IS NULL OR (child:Decision|Goal AND NOT child.status IN ['PROPOSED', 'REJECTED']) DESC,
           child.createdAt DESC, child.id DESC
  RETURN collect({node: child, edges: edges}) AS children
}
RETURN properties(goal) AS goal, size(goals) AS goalCount, size(children) AS childCount, COLLECT {
  UNWIND reverse(children[..$childLimit]) AS child
  LET node = child.node
  // include: graph/counted_outcome
  RETURN {node: properties(node), edges: child.edges, outcome: properties(counted)}
} AS children

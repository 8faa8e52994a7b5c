// The newest active goals, each with its newest children, and how many there are of both.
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
  MATCH (goal)-[edge:LEADS_TO|CHOSEN|REJECTED]->(child:Node)
  WITH child, collect(type(edge)) AS edges
  ORDER BY child.createdAt DESC, child.id DESC
  RETURN collect(child {.id, .label, .status, edges}) AS children
}
RETURN properties(goal) AS goal, size(goals) AS goalCount,
       reverse(children[..$childLimit]) AS children, size(children) AS childCount

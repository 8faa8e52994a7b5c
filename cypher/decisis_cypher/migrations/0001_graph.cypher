// The keys and indexes of the graph. Every one begins with the tenant.
// params:
CYPHER 25
CREATE CONSTRAINT decisis_node_key IF NOT EXISTS
FOR (node:Node) REQUIRE (node.tenant, node.id) IS UNIQUE;

CYPHER 25
CREATE CONSTRAINT decisis_revision_key IF NOT EXISTS
FOR (past:DecisisRevision) REQUIRE (past.tenant, past.id, past.revision) IS UNIQUE;

CYPHER 25
CREATE CONSTRAINT decisis_deleted_key IF NOT EXISTS
FOR (deleted:DecisisDeleted) REQUIRE (deleted.tenant, deleted.id) IS UNIQUE;

CYPHER 25
CREATE INDEX decisis_node_time IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.kind, node.createdAt, node.id);

CYPHER 25
CREATE INDEX decisis_node_workspace_time IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.workspace, node.kind, node.createdAt, node.id);

CYPHER 25
CREATE INDEX decisis_goal_status_time IF NOT EXISTS
FOR (goal:Goal) ON (goal.tenant, goal.status, goal.createdAt, goal.id);

CYPHER 25
CREATE INDEX decisis_decision_revisit IF NOT EXISTS
FOR (decision:Decision) ON (decision.tenant, decision.revisitAfter, decision.id);

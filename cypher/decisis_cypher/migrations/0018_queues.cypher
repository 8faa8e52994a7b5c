// The indexes from which the inbox's lists are read newest first, however few of the nodes are on them.
// An index holds only the nodes that have all of its properties, such as `warnedOf`.
// The last takes over from decisis_node_superseded, which stays, since to drop it would need a further privilege.
// params:
CYPHER 25
CREATE INDEX decisis_node_status_time IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.status, node.kind, node.createdAt, node.id);

CYPHER 25
CREATE INDEX decisis_decision_outcome_time IF NOT EXISTS
FOR (decision:Decision) ON (decision.tenant, decision.outcome, decision.createdAt, decision.id);

CYPHER 25
CREATE INDEX decisis_decision_warned_time IF NOT EXISTS
FOR (decision:Decision) ON (decision.tenant, decision.createdAt, decision.id, decision.warnedOf);

CYPHER 25
CREATE INDEX decisis_node_superseded_time IF NOT EXISTS
FOR (node:Node) ON (node.tenant, node.updatedAt, node.statusBefore);

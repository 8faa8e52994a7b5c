// One decision of any tenant, for the warm-up to read. There is no row if the store has none.
// params:
CYPHER 25
MATCH (decision:Node:Decision) WHERE decision.tenant IS NOT NULL
RETURN decision.tenant AS tenant, decision.workspace AS workspace, decision.id AS id, decision.label AS label
LIMIT 1

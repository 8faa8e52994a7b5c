// The learnings that a node is, or once was, for or against.
// params: tenant, id
CYPHER 25
MATCH (:Node {tenant: $tenant, id: $id})-[:INFORMED|CONTRADICTS|UNLINKED]->(learning:Learning)
RETURN collect(DISTINCT learning.id) AS ids

// The learnings that a node is, or once was, for or against, and those that it is for.
// params: tenant, id
CYPHER 25
MATCH (:Node {tenant: $tenant, id: $id})-[edge:INFORMED|CONTRADICTS|UNLINKED]->(learning:Learning)
RETURN collect(DISTINCT learning.id) AS ids, collect(CASE WHEN edge:INFORMED THEN learning.id END) AS supported

// The learnings that the evidence of these learnings contradicts.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (learning:Node {tenant: $tenant, id: id})
FILTER learning:Learning
MATCH (learning)<-[:INFORMED]-(:Node)-[:CONTRADICTS]->(other:Learning)
RETURN collect(DISTINCT other.id) AS ids

// The ids of the decisions that lead straight to an outcome.
// params: tenant, id
CYPHER 25
MATCH (:Node {tenant: $tenant, id: $id})<-[:LEADS_TO]-(decision:Decision)
RETURN decision.id AS id

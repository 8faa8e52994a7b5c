// For each of these decisions, the ids of those that it was warned of and has not answered.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
RETURN id,
  // include: decisions/open_warnings
  AS unanswered

// The last past revision of each node that was recorded by `asOf`. A node with none is left out.
// params: tenant, ids, asOf
CYPHER 25
UNWIND $ids AS id
CALL (id) {
  MATCH (past:DecisisRevision {tenant: $tenant, id: id})
  WHERE past.revision IS NOT NULL AND past.updatedAt <= $asOf
  RETURN past ORDER BY past.revision DESC LIMIT 1
}
RETURN collect(properties(past)) AS nodes

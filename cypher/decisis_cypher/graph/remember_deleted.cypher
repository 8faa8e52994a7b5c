// Keeps these among the ids of deleted nodes.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MERGE (:DecisisDeleted {tenant: $tenant, id: id})

// Which of these ids are stored, with the fingerprint of the request that made each, and which were deleted.
// params: tenant, ids
CYPHER 25
RETURN COLLECT {
         UNWIND $ids AS id MATCH (node:Node {tenant: $tenant, id: id}) RETURN [id, node.fingerprint]
       } AS stored,
       COLLECT { UNWIND $ids AS id MATCH (:DecisisDeleted {tenant: $tenant, id: id}) RETURN id } AS deleted

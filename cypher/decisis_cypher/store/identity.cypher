// The id of this store, which the first caller chooses. A copy of the database has the same one.
// params: id
CYPHER 25
MERGE (guard:DecisisGuard {tenant: '', name: 'identity'})
ON CREATE SET guard.storeId = $id
RETURN guard.storeId AS id

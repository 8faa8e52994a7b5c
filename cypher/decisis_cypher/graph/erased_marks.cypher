// The hashes of the strings and subjects that were erased. They stand among the deleted ids, so an export has them.
// params: tenant
CYPHER 25
MATCH (mark:DecisisDeleted {tenant: $tenant}) WHERE mark.id STARTS WITH 'erased:'
RETURN collect(mark.id) AS marks

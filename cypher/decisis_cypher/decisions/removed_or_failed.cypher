// Of these decisions, the ones whose record was removed, and the ones that failed.
// params: tenant, ids
CYPHER 25
UNWIND $ids AS id
MATCH (decision:Node {tenant: $tenant, id: id}) USING INDEX decision:Node(tenant, id)
RETURN collect(CASE WHEN decision.recordAbsence = 'removed' THEN id END) AS removed,
       collect(CASE WHEN decision.outcome = 'FAILED' THEN id END) AS failed

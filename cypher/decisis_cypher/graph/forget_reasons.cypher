// Takes the reasons that erased nodes gave for superseding these out of their past revisions.
// A reason that an edge still carries stays.
// params: tenant, ids, erased
CYPHER 25
UNWIND $ids AS id
MATCH (old:Node {tenant: $tenant, id: id})
LET kept = COLLECT { MATCH (old)<-[edge:SUPERSEDES|UNLINKED]-() WHERE edge.reason IS NOT NULL RETURN edge.reason }
MATCH (past:DecisisRevision {tenant: $tenant, id: id}) WHERE past.revision IS NOT NULL
FILTER any(successor IN past.supersededBy WHERE successor IN $erased) AND NOT past.supersededReason IN kept
REMOVE past.supersededReason

// Replaces the hashes of texts that were rewritten, in each node and its revisions, since a hash confirms a guess.
// An approval of the text as it was `before` becomes one of the text `after`. One that was outdated stays so.
// params: tenant, nodes
CYPHER 25
UNWIND $nodes AS row
MATCH (node:Node {tenant: $tenant, id: row.id})
UNWIND [node] + COLLECT {
  MATCH (past:DecisisRevision {tenant: $tenant, id: row.id}) WHERE past.revision IS NOT NULL RETURN past
} AS state
SET state.fingerprint = row.fingerprint,
    state.resolvedDigest = CASE WHEN state.resolvedDigest = row.before THEN row.after ELSE left(state.resolvedDigest, 3) END

// Keeps the findings that a decision's author is shown, unless some are kept already or another key made it.
// This is no revision, so its past states get them too.
// params: tenant, id, shown, warnedOf, key
CYPHER 25
MATCH (node:Node {tenant: $tenant, id: $id})
SET node.lock = true
REMOVE node.lock
LET states = [node] + COLLECT {
  MATCH (past:DecisisRevision {tenant: $tenant, id: $id}) WHERE past.revision IS NOT NULL RETURN past
}
FILTER node.shownFindings IS NULL
  AND any(state IN states WHERE state.revision = 1 AND coalesce(state.keyId, '') = coalesce($key.id, ''))
FOREACH (state IN states | SET state.shownFindings = $shown, state.warnedOf = $warnedOf)

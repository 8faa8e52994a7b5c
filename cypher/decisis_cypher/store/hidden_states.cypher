// The states of decisions, in all tenants, whose metadata may hold the state of an import.
// params:
CYPHER 25
MATCH (state:Decision|DecisisRevision {kind: 'DECISION'})
WHERE state.tenant IS NOT NULL AND state.metadata CONTAINS '"import":'
RETURN elementId(state) AS element, state {.kind, .metadata, .proposer, .recordState} AS state

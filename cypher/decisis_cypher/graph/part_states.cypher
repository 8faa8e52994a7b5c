// For each `{id, at}`, in order: the node's state at that time, and the one before it. Both are null if it is gone.
// params: tenant, parts
CYPHER 25
UNWIND range(0, size($parts) - 1) AS index
LET part = $parts[index]
LET states = COLLECT {
  MATCH (node:Node {tenant: $tenant, id: part.id}) WHERE node.updatedAt <= part.at
  RETURN properties(node)
} + COLLECT {
  MATCH (past:DecisisRevision {tenant: $tenant, id: part.id})
  WHERE past.revision IS NOT NULL AND past.updatedAt <= part.at
  RETURN properties(past) ORDER BY past.revision DESC LIMIT 2
}
RETURN states[0] AS after, states[1] AS before ORDER BY index

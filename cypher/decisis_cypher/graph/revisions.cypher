// The states of nodes from revision `low` to `high`, the present one included, in no order.
// The node is read first: if it changes meanwhile, that state comes twice rather than not at all.
// params: tenant, ranges, limit
CYPHER 25
UNWIND $ranges AS range
CALL (range) {
  MATCH (node:Node {tenant: $tenant, id: range.id})
  WHERE range.low <= node.revision <= range.high
  RETURN properties(node) AS state
  UNION ALL
  MATCH (past:DecisisRevision {tenant: $tenant, id: range.id})
  WHERE range.low <= past.revision <= range.high
  RETURN properties(past) AS state
}
RETURN state LIMIT $limit

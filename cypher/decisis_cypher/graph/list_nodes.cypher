// The nodes that match a filter, in the order of their creation or their latest revision, or only their number.
// params: tenant, kinds, workspaces, byUpdate, descending, earliest, latest, after, filter, counting, limit
CYPHER 25
// include: graph/matching
WITH count(*) AS total, collect(CASE WHEN NOT $counting THEN [position, node] END) AS found
RETURN total, COLLECT {
  UNWIND found AS pair
  WITH pair[0] AS position, pair[1] AS node
  ORDER BY CASE WHEN $descending THEN position END DESC, position LIMIT $limit
  RETURN node {
    .*, createdAt: toString(node.createdAt), recordedAt: toString(node.recordedAt), updatedAt: toString(node.updatedAt)
  }
} AS nodes

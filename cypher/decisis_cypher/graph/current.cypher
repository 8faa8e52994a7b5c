// The ends of every chain of successors from each node, oldest first.
// params: tenant, ids, asOf, horizon, limit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
CALL (node) {
  MATCH (node)<-[edge:SUPERSEDES|UNLINKED WHERE CASE
    WHEN $asOf IS NULL THEN type(edge) = 'SUPERSEDES'
    ELSE coalesce(edge.type, type(edge)) = 'SUPERSEDES' AND edge.recordedAt <= $asOf
         AND coalesce(edge.removedAt > $asOf, true) AND coalesce(startNode(edge).createdAt <= $horizon, true)
  END]-+(successor)
  RETURN DISTINCT successor
}
FILTER successor.tenant = $tenant AND NOT EXISTS {
  MATCH (successor)<-[edge:SUPERSEDES|UNLINKED]-(later)
  WHERE CASE
    WHEN $asOf IS NULL THEN type(edge) = 'SUPERSEDES'
    ELSE coalesce(edge.type, type(edge)) = 'SUPERSEDES' AND edge.recordedAt <= $asOf
         AND coalesce(edge.removedAt > $asOf, true) AND coalesce(later.createdAt <= $horizon, true)
  END
}
RETURN id, properties(successor) AS node
ORDER BY successor.createdAt, successor.id
LIMIT $limit

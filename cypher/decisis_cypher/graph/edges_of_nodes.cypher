// Up to `first` edges of each node after the cursor, oldest first, with the node at the other end.
// params: tenant, ids, outgoing, incoming, via, asOf, horizon, after, first, limit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
CALL (node) {
  CALL (node) {
    FILTER $outgoing
    MATCH (node)-[edge]->(other:Node) RETURN edge, other, true AS outgoing
    UNION ALL
    FILTER $incoming
    MATCH (node)<-[edge]-(other:Node) RETURN edge, other, false AS outgoing
  }
  FILTER CASE
    WHEN $asOf IS NULL THEN type(edge) IN $via
    ELSE coalesce(edge.type, type(edge)) IN $via AND edge.recordedAt <= $asOf AND coalesce(edge.removedAt > $asOf, true)
  END
  FILTER other.tenant = $tenant AND ($horizon IS NULL OR other.createdAt <= $horizon)
  LET position = [coalesce(edge.createdAt, other.createdAt), other.id, coalesce(edge.type, type(edge)), outgoing]
  FILTER $after IS NULL OR position > $after
  RETURN edge, other, position ORDER BY position LIMIT $first
}
RETURN id, position[0] AS createdAt, position[2] AS type, position[3] AS outgoing,
       edge.metadata AS metadata, other {
         .*, createdAt: toString(other.createdAt), recordedAt: toString(other.recordedAt), updatedAt: toString(other.updatedAt)
       } AS other
LIMIT $limit

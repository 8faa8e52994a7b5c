// The edges with one end in `page` and the other in `page` or `earlier`, each once.
// params: tenant, page, earlier, via, asOf, limit
CYPHER 25
UNWIND $page AS id
MATCH (node:Node {tenant: $tenant, id: id})-[edge]-(other:Node)
WHERE CASE
    WHEN $asOf IS NULL THEN type(edge) IN $via
    ELSE coalesce(edge.type, type(edge)) IN $via AND edge.recordedAt <= $asOf AND coalesce(edge.removedAt > $asOf, true)
  END
  AND other.tenant = $tenant
  AND (other.id IN $earlier OR (startNode(edge) = node AND other.id IN $page))
WITH edge LIMIT $limit
RETURN collect(edge {
  source: startNode(edge).id, target: endNode(edge).id, type: coalesce(edge.type, type(edge)), .metadata, .createdAt
}) AS edges

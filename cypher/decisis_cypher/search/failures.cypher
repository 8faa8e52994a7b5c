// The nodes that could not be indexed as they are now, longest waiting first.
// params: tenant, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, indexFailedFor)
WHERE node.indexFailedFor IS NOT NULL AND node.indexFailedFor = node.revision
RETURN node.id AS id, node.indexError AS error
ORDER BY node.unindexedSince, node.id
LIMIT $limit

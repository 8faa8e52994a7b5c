// The nodes that have waited longest, each with the hash of the text that its entries were made from.
// One that failed is left out until it changes, or until it is time to try again.
// params: tenant, generation, retrySeconds, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, unindexedSince)
WHERE node.unindexedSince IS NOT NULL
  AND NOT coalesce(
    node.indexFailedFor = node.revision AND node.indexFailedAt + duration({seconds: $retrySeconds}) > datetime(), false
  )
WITH node ORDER BY node.tenant, node.unindexedSince LIMIT $limit
OPTIONAL MATCH (entry:DecisisEntry {tenant: $tenant, id: node.id, generation: $generation, part: 0})
RETURN node {.*, createdAt: toString(node.createdAt), recordedAt: null, updatedAt: null, unindexedSince: null} AS node,
       entry.textHash AS textHash

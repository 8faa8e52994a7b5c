// The nodes that have waited longest, apart from those in `asked.known`, with the lengths of their texts.
// One that failed is left out until it changes, or until it is time to try again.
// params: tenant, retrySeconds, limit, asked
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, unindexedSince)
WHERE node.unindexedSince IS NOT NULL AND NOT node.id IN $asked.known
  AND NOT coalesce(
    node.indexFailedFor = node.revision AND node.indexFailedAt + duration({seconds: $retrySeconds}) > datetime(), false
  )
WITH node ORDER BY node.tenant, node.unindexedSince LIMIT $limit
// include: search/text_length
RETURN collect([node.id, length]) AS nodes

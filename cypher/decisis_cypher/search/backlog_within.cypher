// How many of the nodes that a search could match wait to be indexed, and `limit` of them with their texts' lengths.
// The nodes of one write share their time. Writes of up to `few` come first, newest first, so an import cannot bury them.
// params: tenant, waiting, few, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, unindexedSince)
WHERE node.unindexedSince IS NOT NULL AND NOT coalesce(node.indexFailedFor = node.revision, false)
// include: search/could_match
WITH node.unindexedSince AS writtenAt, collect(node) AS together
ORDER BY size(together) > $few, writtenAt DESC
WITH sum(size(together)) AS count, collect(together) AS writes
RETURN count, COLLECT {
  UNWIND writes AS together
  UNWIND together AS node
  WITH node, size(together) > $few AS isBulk LIMIT $limit
  // include: search/text_length
  RETURN [node.id, length, isBulk]
} AS nodes

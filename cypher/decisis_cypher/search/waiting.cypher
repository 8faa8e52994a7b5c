// The state of the index for one search: the generation in use, and the nodes that it could match but would not find.
// `waiting` are up to `$waiting.limit` of those, and `failed` counts the ones that could not be indexed.
// params: tenant, waiting
CYPHER 25
OPTIONAL MATCH (search:DecisisSearchModel {key: 'search'})
RETURN {
  generation: search.generation,
  waiting: COLLECT {
    MATCH (node:Node {tenant: $tenant})
    USING INDEX node:Node(tenant, unindexedSince)
    WHERE node.unindexedSince IS NOT NULL AND NOT coalesce(node.indexFailedFor = node.revision, false)
    // include: search/could_match
    RETURN node.id LIMIT $waiting.limit
  },
  failed: COUNT {
    MATCH (node:Node {tenant: $tenant})
    USING INDEX node:Node(tenant, indexFailedFor)
    WHERE node.indexFailedFor IS NOT NULL AND node.indexFailedFor = node.revision
    // include: search/could_match
    RETURN node
  }
} AS indexState

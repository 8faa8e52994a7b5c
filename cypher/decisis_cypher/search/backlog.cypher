// How many nodes wait to be indexed, how many of those failed as they are now, and which entries are in use.
// params: tenant
CYPHER 25
CALL () {
  MATCH (node:Node {tenant: $tenant})
  USING INDEX node:Node(tenant, unindexedSince)
  WHERE node.unindexedSince IS NOT NULL
  RETURN count(*) AS unindexed, count(CASE WHEN node.indexFailedFor = node.revision THEN 1 END) AS failed
}
OPTIONAL MATCH (search:DecisisSearchModel {key: 'search'})
RETURN unindexed, failed, search.generation AS generation

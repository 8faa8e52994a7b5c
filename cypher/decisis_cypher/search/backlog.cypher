// How many nodes wait to be indexed, how many of those failed as they are now, and which entries are in use.
// params: tenant
CYPHER 25
OPTIONAL MATCH (search:DecisisSearchModel {key: 'search'})
RETURN search.generation AS generation,
       COUNT {
         MATCH (node:Node {tenant: $tenant})
         USING INDEX node:Node(tenant, unindexedSince)
         WHERE node.unindexedSince IS NOT NULL
       } AS unindexed,
       COUNT {
         MATCH (node:Node {tenant: $tenant})
         USING INDEX node:Node(tenant, indexFailedFor)
         WHERE node.indexFailedFor IS NOT NULL AND node.indexFailedFor = node.revision
       } AS failed

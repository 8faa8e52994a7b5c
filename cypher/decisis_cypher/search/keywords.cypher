// The best matches of a Lucene query, and the nodes that hold each identifier, up to `identifierLimit`.
// Every term of the queries' filters is a hash that includes the tenant.
// With `onlyIfCurrent`, there is no row while a node waits to be indexed, or once other entries are in use.
// params: tenant, generation, onlyIfCurrent, query, since, before, scan, limit, identifiers, identifierLimit
CYPHER 25
OPTIONAL MATCH (search:DecisisSearchModel {key: 'search'})
FILTER NOT $onlyIfCurrent OR search.generation = $generation AND NOT EXISTS {
  MATCH (node:Node {tenant: $tenant})
  USING INDEX node:Node(tenant, unindexedSince)
  WHERE node.unindexedSince IS NOT NULL
}
RETURN COLLECT {
         FILTER $query IS NOT NULL
         CALL db.index.fulltext.queryNodes('decisis_entry_text', $query, {limit: $scan}) YIELD node AS entry, score
         WHERE score > 0 AND entry.tenant = $tenant AND $since <= entry.createdAt < $before
         RETURN [entry.id, score] LIMIT $limit
       } AS matches,
       COLLECT {
         UNWIND $identifiers AS identifier
         RETURN COLLECT {
           CALL db.index.fulltext.queryNodes('decisis_entry_text', identifier, {limit: $identifierLimit})
           YIELD node AS entry
           WHERE entry.tenant = $tenant
           RETURN entry.id
         }
       } AS holders

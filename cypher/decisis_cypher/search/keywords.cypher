// The state of the index, the best entries for a Lucene query, and the nodes that each of the `lookups` finds.
// Every term of the queries' filters is a hash that includes the tenant.
// `entryCount` is the size of the whole index, on which Lucene's scores depend.
// What varies in length comes in `asked`, so that one plan serves every question.
// params: tenant, waiting, since, before, scan, limit, asked
CYPHER 25
CALL () {
  MATCH (entry:DecisisEntry) RETURN count(entry) AS entryCount
}
CALL () {
  // include: search/waiting
}
RETURN indexState, entryCount,
       COLLECT {
         FILTER $asked.query IS NOT NULL
         CALL db.index.fulltext.queryNodes('decisis_entry_text', $asked.query, {limit: $scan}) YIELD node AS entry, score
         WHERE score > 0 AND entry.tenant = $tenant AND $since <= entry.createdAt < $before
         RETURN [entry.id, entry.part, score] LIMIT $limit
       } AS hits,
       COLLECT {
         UNWIND $asked.lookups AS lookup
         RETURN COLLECT {
           CALL db.index.fulltext.queryNodes('decisis_entry_text', lookup.query, {limit: lookup.limit})
           YIELD node AS entry
           WHERE entry.tenant = $tenant
           RETURN entry.id
         }
       } AS found

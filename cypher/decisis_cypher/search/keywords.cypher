// The state of the index, the best entries for a Lucene query, and the nodes that each of the `lookups` finds.
// Every term of the queries' filters is a hash that includes the tenant.
// `entryCount` is the size of the whole index, on which Lucene's scores depend.
// In a large index, Lucene finds the best entries several times faster without a filter. So it is first asked for a
// `sample` of the best, and only if too few of those pass, for the best that pass. `sampled` is how many did.
// params: tenant, waiting, since, before, scan, limit, asked
CYPHER 25
CALL () {
  MATCH (entry:DecisisEntry) RETURN count(entry) AS entryCount
}
CALL () {
  // include: search/waiting
}
LET passing = COLLECT {
  FILTER $asked.words IS NOT NULL AND entryCount >= $asked.largeIndex
  CALL db.index.fulltext.queryNodes('decisis_entry_text', $asked.words, {limit: $asked.sample}) YIELD node AS entry, score
  FILTER CASE WHEN entry.tenant = $tenant AND $since <= entry.createdAt < $before THEN
    all(terms IN $asked.facets WHERE any(term IN terms WHERE entry.facets CONTAINS term))
  END
  RETURN {entry: entry, score: score}
}
RETURN indexState, entryCount, size(passing) AS sampled,
       [hit IN passing[..$limit] WHERE size(passing) >= $limit | [hit.entry.id, hit.entry.part, hit.score]] + COLLECT {
         FILTER $asked.query IS NOT NULL AND size(passing) < $limit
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

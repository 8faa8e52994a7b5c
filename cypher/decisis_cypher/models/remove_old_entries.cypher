// Removes some of the entries of earlier generations, and records it when none are left.
// params: limit
CYPHER 25
MATCH (search:DecisisSearchModel {key: 'search'})
CALL (search) {
  MATCH (entry:DecisisEntry) WHERE entry.generation < search.generation
  WITH entry LIMIT $limit
  DELETE entry
  RETURN count(*) AS removed
}
CALL (search, removed) {
  FILTER removed < $limit
  REMOVE search.hasOldEntries
}
RETURN removed

// When each of the nodes that a Lucene filter selects was made. If it selects `scan` or more, there are no `times`.
// params: tenant, query, since, before, minImportance, scan
CYPHER 25
CALL db.index.fulltext.queryNodes('decisis_entry_text', $query, {limit: $scan}) YIELD node
WITH collect(node) AS selected
RETURN CASE WHEN size(selected) < $scan THEN [
  time IN [first IN selected WHERE first.tenant = $tenant AND ($minImportance = 0 OR first.importance >= $minImportance) | first.createdAt]
  WHERE $since <= time < $before
] END AS times

// The ids nearest to a vector among the nodes that a Lucene filter selects, by comparing it with every one.
// If the filter selects `scan` nodes or more, nothing is compared and `complete` is false.
// params: tenant, generation, vector, query, since, before, minImportance, scan, limit
CYPHER 25
CALL () {
  CALL db.index.fulltext.queryNodes('decisis_entry_text', $query, {limit: $scan}) YIELD node
  RETURN collect(node) AS selected
}
LET complete = size(selected) < $scan
RETURN complete, COLLECT {
  FILTER complete
  UNWIND selected AS first
  FILTER first.tenant = $tenant AND $since <= first.createdAt < $before AND first.importance >= $minImportance
  CALL (first) {
    WHEN first.parts = 1 THEN
      RETURN vector.similarity.cosine(first.vector, $vector) AS score
    ELSE
      MATCH (entry:DecisisEntry {tenant: $tenant, id: first.id, generation: $generation}) WHERE entry.part IS NOT NULL
      RETURN max(vector.similarity.cosine(entry.vector, $vector)) AS score
  }
  RETURN first.id ORDER BY score DESC LIMIT $limit
} AS ids

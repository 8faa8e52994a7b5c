// The ids nearest to a vector among the nodes that a Lucene filter selects, by comparing it with every one.
// params: tenant, generation, vector, query, since, before, minImportance, limit
CYPHER 25
CALL db.index.fulltext.queryNodes('decisis_entry_text', $query) YIELD node AS first
FILTER first.tenant = $tenant AND $since <= first.createdAt < $before AND first.importance >= $minImportance
CALL (first) {
  WHEN first.parts = 1 THEN
    RETURN vector.similarity.cosine(first.vector, $vector) AS score
  ELSE
    MATCH (entry:DecisisEntry {tenant: $tenant, id: first.id, generation: $generation}) WHERE entry.part IS NOT NULL
    RETURN max(vector.similarity.cosine(entry.vector, $vector)) AS score
}
WITH first.id AS id ORDER BY score DESC LIMIT $limit
RETURN collect(id) AS ids

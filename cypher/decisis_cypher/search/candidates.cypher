// What ranking needs to know of each of these nodes that passes the filter as it is now.
// Nodes made at `before` or later do not count, as evidence, citers or successors. A null bound is none.
// A citation counts for less as it ages: `citations` sums 1 / (1 + its age in years), over at most `linkLimit`.
// params: tenant, generation, vector, ids, kinds, filter, since, before, now, linkLimit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
FILTER node.kind IN $kinds
  AND ($since IS NULL OR node.createdAt >= $since) AND ($before IS NULL OR node.createdAt < $before)
  AND ($filter.workspaces IS NULL OR node.workspace IN $filter.workspaces)
  AND ($filter.statuses IS NULL OR node.status IN $filter.statuses)
  AND ($filter.tags IS NULL OR all(tag IN $filter.tags WHERE toLower(tag) IN [own IN node.tags | toLower(own)]))
  AND ($filter.author IS NULL OR node.author = $filter.author)
  AND ($filter.outcomes IS NULL OR node.outcome IN $filter.outcomes)
  AND ($filter.domains IS NULL OR toLower(node.domain) IN [domain IN $filter.domains | toLower(domain)])
  AND ($filter.setsPrecedent IS NULL OR node.setsPrecedent = $filter.setsPrecedent)
  AND ($filter.isException IS NULL OR node.isException = $filter.isException)
  AND ($filter.minImportance IS NULL OR node.importance >= $filter.minImportance)
  AND ($filter.policyApplied IS NULL OR node.policyApplied = $filter.policyApplied)
  AND ($filter.participant IS NULL OR $filter.participant IN node.participants)
CALL (id) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: id, generation: $generation}) WHERE entry.part IS NOT NULL
  RETURN 2 * max(vector.similarity.cosine(entry.vector, $vector)) - 1 AS cosine
}
FILTER cosine IS NOT NULL
CALL (node) {
  MATCH (node)-[edge:INFORMED|SUPERSEDES]-(other:Node)
  WHERE $before IS NULL OR other.createdAt < $before
  WITH other, (type(edge) = 'INFORMED') = (endNode(edge) = node) AS restsOn LIMIT $linkLimit
  WITH DISTINCT other, restsOn
  RETURN collect(CASE WHEN restsOn THEN other.id END) AS restsOn,
         sum(CASE WHEN restsOn THEN 0 ELSE 1 / (1 + abs($now - other.createdAt.epochSeconds) / 31557600.0) END) AS citations
}
RETURN collect({
  id: id, cosine: cosine, restsOn: restsOn, citations: citations,
  status: node.status, outcome: node.outcome, setsPrecedent: node.setsPrecedent, importance: node.importance,
  age: abs($now - node.createdAt.epochSeconds) / 31557600.0
}) AS candidates

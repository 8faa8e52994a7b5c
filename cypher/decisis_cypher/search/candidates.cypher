// What ranking needs to know of the nodes in `ids`, and of the best `pool` nodes among the `limit` entries nearest to a
// vector, if they pass the filter as they are now. `cosine` is that of a node's nearest entry, or null if it has none.
// The vector index applies `indexFilter` itself. SEARCH has no OR and no optional condition, so one that is not asked
// for is a range that covers everything, and each workspace and domain is searched in turn.
// Nodes made at `before` or later do not count, as evidence, citers or successors. A null bound is none.
// A citation counts for less as it ages: `citations` sums 1 / (1 + its age in years), over at most `linkLimit`.
// Neo4j plans a statement again for each type and rough length of its parameters, and this one takes seconds to plan.
// So those that vary come in one map, `asked`.
// params: tenant, generation, vector, limit, pool, filter, now, linkLimit, withWords, asked
CYPHER 25
CALL () {
  CALL () {
    WHEN $limit > 0 AND $asked.indexFilter IS NULL THEN
      MATCH (entry:DecisisEntry)
      SEARCH entry IN (
        VECTOR INDEX decisis_entry_vector FOR $vector
        WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.kind IN $asked.kinds
        LIMIT $limit
      ) SCORE AS score
      RETURN entry, score
    WHEN $limit > 0 THEN
      UNWIND $asked.indexFilter.ranges AS range
      MATCH (entry:DecisisEntry)
      SEARCH entry IN (
        VECTOR INDEX decisis_entry_vector FOR $vector
        WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.kind IN $asked.kinds
          AND entry.status IN $asked.indexFilter.statuses AND entry.outcome IN $asked.indexFilter.outcomes
          AND entry.isException IN $asked.indexFilter.isException AND entry.setsPrecedent IN $asked.indexFilter.setsPrecedent
          AND entry.importance >= $asked.indexFilter.minImportance
          AND entry.createdAt >= $asked.indexFilter.since AND entry.createdAt < $asked.indexFilter.before
          AND entry.workspace >= range.workspace[0] AND entry.workspace <= range.workspace[1]
          AND entry.domain >= range.domain[0] AND entry.domain <= range.domain[1]
          AND entry.author >= $asked.indexFilter.author[0] AND entry.author <= $asked.indexFilter.author[1]
          AND entry.policyApplied >= $asked.indexFilter.policyApplied[0]
          AND entry.policyApplied <= $asked.indexFilter.policyApplied[1]
        LIMIT $limit
      ) SCORE AS score
      RETURN entry, score
  }
  WITH entry.id AS id, max(score) AS score, count(*) AS entries ORDER BY score DESC
  RETURN collect(id) AS nearestIds, collect(score) AS scores, sum(entries) AS entriesFound
}
RETURN entriesFound, COLLECT {
  UNWIND nearestIds[..$pool] + [id IN $asked.ids WHERE NOT id IN nearestIds[..$pool]] AS id
  MATCH (node:Node {tenant: $tenant, id: id})
  FILTER node.kind IN $asked.kinds
    AND ($asked.since IS NULL OR node.createdAt >= $asked.since) AND ($asked.before IS NULL OR node.createdAt < $asked.before)
    AND ($filter.workspaces IS NULL OR node.workspace IN $filter.workspaces)
    AND ($filter.statuses IS NULL OR node.status IN $filter.statuses)
    AND ($filter.tags IS NULL OR all(tag IN $filter.tags WHERE toLower(tag) IN [own IN node.tags | toLower(own)]))
    AND ($filter.subject IS NULL OR toLower($filter.subject) IN COLLECT { MATCH (node)-[about:ABOUT]->() RETURN about.subject })
    AND ($filter.author IS NULL OR node.author = $filter.author)
    AND ($filter.outcomes IS NULL OR node.outcome IN $filter.outcomes)
    AND ($filter.domains IS NULL OR toLower(node.domain) IN [domain IN $filter.domains | toLower(domain)])
    AND ($filter.setsPrecedent IS NULL OR node.setsPrecedent = $filter.setsPrecedent)
    AND ($filter.isException IS NULL OR node.isException = $filter.isException)
    AND ($filter.minImportance IS NULL OR node.importance >= $filter.minImportance)
    AND ($filter.policyApplied IS NULL OR node.policyApplied = $filter.policyApplied)
    AND ($filter.participant IS NULL OR $filter.participant IN node.participants)
  LET place = coll.indexOf(nearestIds, id)
  CALL (id, place) {
    // Neo4j would apply a FILTER only after it had looked the entries up.
    UNWIND CASE WHEN place < 0 OR $withWords THEN [id] END AS unscored
    MATCH (entry:DecisisEntry {tenant: $tenant, id: unscored, generation: $generation}) WHERE entry.part IS NOT NULL
    RETURN max(vector.similarity.cosine(entry.vector, $vector)) AS compared,
           max(CASE WHEN $withWords AND entry.part = 0 THEN entry.words END) AS words
  }
  CALL (node) {
    MATCH (node)-[edge:INFORMED|SUPERSEDES]-(other:Node)
    WHERE $asked.before IS NULL OR other.createdAt < $asked.before
    WITH other, (type(edge) = 'INFORMED') = (endNode(edge) = node) AS restsOn LIMIT $linkLimit
    WITH DISTINCT other, restsOn
    RETURN collect(CASE WHEN restsOn THEN other.id END) AS restsOn,
           sum(CASE WHEN restsOn THEN 0 ELSE 1 / (1 + abs($now - other.createdAt.epochSeconds) / 31557600.0) END) AS citations
  }
  RETURN {
    id: id, cosine: 2 * CASE WHEN place < 0 THEN compared ELSE scores[place] END - 1, words: words,
    restsOn: restsOn, citations: citations,
    status: node.status, outcome: node.outcome, setsPrecedent: node.setsPrecedent, importance: node.importance,
    age: abs($now - node.createdAt.epochSeconds) / 31557600.0
  }
} AS candidates

// All that a search needs once it has the question's vector. It takes the nodes in `ids`, and the best `pool` among the
// `limit` nearest entries, if they pass the filter as they are now, and orders them as `Shortlist` in candidates.py says.
// Unless `isUnfiltered`, the vector index looks only at entries made at one of the `times`, or else applies `indexFilter`.
// SEARCH has no OR and no optional condition, so one that is not asked for is a range that covers everything, and each
// workspace and domain is searched in turn.
// `candidates` has what ranking needs to know of the first `kept`. `cosine` is that of a node's nearest entry.
// `whole` has the first `whole` likely matches, each with its nearest entries and the `parts` that hold keywords.
// `mayHaveConcerns` is false for most nodes, which saves the query that would look for their concerns.
// Nodes made at `before` or later do not count, as evidence, citers or successors. A null bound is none.
// A citation counts for less as it ages: `citations` sums 1 / (1 + its age in years), over at most `linkLimit`.
// Neo4j plans a statement again for each type of its parameters, so those that vary come in one map, `asked`.
// params: tenant, generation, vector, limit, pool, filter, shortlist, now, linkLimit, entryLimit, withWords, asked
CYPHER 25
CALL () {
  CALL () {
    WHEN $limit > 0 AND $asked.isUnfiltered THEN
      MATCH (entry:DecisisEntry)
      SEARCH entry IN (
        VECTOR INDEX decisis_entry_vector FOR $vector WHERE entry.tenant = $tenant AND entry.generation = $generation LIMIT $limit
      ) SCORE AS score
      RETURN entry, score
    WHEN $limit > 0 AND $asked.times IS NOT NULL THEN
      MATCH (entry:DecisisEntry)
      SEARCH entry IN (
        VECTOR INDEX decisis_entry_vector FOR $vector
        WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.kind IN $asked.kinds
          AND entry.createdAt IN $asked.times
        LIMIT $limit
      ) SCORE AS score
      RETURN entry, score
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
CALL (nearestIds, scores) {
  UNWIND coll.distinct(nearestIds[..$pool] + $asked.ids) AS id
  MATCH (node:Node {tenant: $tenant, id: id})
  // Inside a CASE, the planner does not look for an index for each condition.
  FILTER CASE WHEN node.kind IN $asked.kinds THEN
    ($asked.since IS NULL OR node.createdAt >= $asked.since) AND ($asked.before IS NULL OR node.createdAt < $asked.before)
    AND ($filter.workspaces IS NULL OR node.workspace IN $filter.workspaces)
    AND ($filter.statuses IS NULL OR node.status IN $filter.statuses)
    AND ($filter.tags IS NULL OR all(tag IN $filter.tags WHERE toLower(tag) IN [own IN node.tags | toLower(own)]))
    AND ($filter.subject IS NULL
      OR toLower($filter.subject) IN [own IN coalesce(node.subjects, []) + coalesce(node.inheritedSubjects, []) | toLower(own)])
    AND ($filter.author IS NULL OR node.author = $filter.author)
    AND ($filter.outcomes IS NULL OR node.outcome IN $filter.outcomes)
    AND ($filter.domains IS NULL OR toLower(node.domain) IN [domain IN $filter.domains | toLower(domain)])
    AND ($filter.setsPrecedent IS NULL OR node.setsPrecedent = $filter.setsPrecedent)
    AND ($filter.isException IS NULL OR node.isException = $filter.isException)
    AND ($filter.minImportance IS NULL OR node.importance >= $filter.minImportance)
    AND ($filter.policyApplied IS NULL OR node.policyApplied = $filter.policyApplied)
    AND ($filter.participant IS NULL OR $filter.participant IN node.participants)
  END
  LET place = coll.indexOf(nearestIds, id)
  CALL (id, place) {
    // Neo4j would apply a FILTER only after it had looked the entries up.
    UNWIND CASE WHEN place < 0 OR $withWords THEN [id] END AS unscored
    MATCH (entry:DecisisEntry {tenant: $tenant, id: unscored, generation: $generation}) WHERE entry.part IS NOT NULL
    RETURN max(vector.similarity.cosine(entry.vector, $vector)) AS compared,
           max(CASE WHEN $withWords AND entry.part = 0 THEN entry.words END) AS words
  }
  LET cosine = coalesce($asked.cosines[id], 2 * CASE WHEN place < 0 THEN compared ELSE scores[place] END - 1)
  WITH id, node, place, cosine, words,
       id IN $shortlist.sure OR cosine + coalesce($shortlist.lifts[id], 0) >= $shortlist.least AS isLikely
  WHERE cosine IS NOT NULL
  ORDER BY isLikely DESC,
    cosine + coalesce($shortlist.bonuses[id], 0) + coalesce($shortlist.by_outcome[coalesce(node.outcome, '')], 0)
      + CASE WHEN node.setsPrecedent THEN $shortlist.for_precedent ELSE 0 END DESC,
    id
  RETURN collect({id: id, node: node, cosine: cosine, words: words, isLikely: isLikely}) AS rows,
         count(CASE WHEN place >= 0 THEN id END) AS nodesFound
}
CALL (rows) {
  UNWIND rows[..$shortlist.kept] + [row IN rows[$shortlist.kept..] WHERE row.id IN $shortlist.sure] AS row
  LET node = row.node
  CALL (node) {
    MATCH (node)-[edge:INFORMED|SUPERSEDES]-(other:Node)
    WHERE $asked.before IS NULL OR other.createdAt < $asked.before
    WITH other, (type(edge) = 'INFORMED') = (endNode(edge) = node) AS restsOn LIMIT $linkLimit
    WITH DISTINCT other, restsOn
    RETURN collect(CASE WHEN restsOn THEN other.id END) AS restsOn,
           sum(CASE WHEN restsOn THEN 0 ELSE 1 / (1 + abs($now - other.createdAt.epochSeconds) / 31557600.0) END) AS citations
  }
  RETURN collect(node {
    .id, .status, .outcome, .setsPrecedent, .importance, restsOn, citations, cosine: row.cosine, words: row.words,
    age: abs($now - node.createdAt.epochSeconds) / 31557600.0
  }) AS candidates
}
// Once Neo4j has read a long text, each vector takes it several times as long. So it reads all of those first.
CALL (rows) {
  UNWIND [row IN rows[..$shortlist.whole] WHERE row.isLikely] AS row
  CALL (row) {
    MATCH (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation}) WHERE entry.part IS NOT NULL
    WITH entry, CASE WHEN entry.parts = 1 THEN row.cosine ELSE 2 * vector.similarity.cosine(entry.vector, $vector) - 1 END AS cosine
    ORDER BY cosine DESC
    RETURN collect({entry: entry, cosine: cosine}) AS compared
  }
  RETURN collect({
    node: row.node,
    entries: [one IN compared[..$entryLimit] + [other IN compared[$entryLimit..] WHERE other.entry.part IN $asked.parts[row.id]] | [
      one.cosine, one.entry.text, one.entry.source, one.entry.heading, one.entry.optionId,
      CASE WHEN one.entry.part > 0 THEN one.entry.words END
    ]]
  }) AS likely
}
RETURN entriesFound, nodesFound, candidates, COLLECT {
  UNWIND likely AS row
  LET node = row.node
  LET mayHaveConcerns = node.policyApplied IS NOT NULL OR EXISTS { (node)-[:REQUIRES]->() } OR EXISTS {
    MATCH (node)<-[:INFORMED]-(evidence)
    WHERE EXISTS { (evidence)<-[:SUPERSEDES|CONTRADICTS]-() }
      OR EXISTS { (evidence)-[:LEADS_TO]->(outcome) WHERE outcome.result = 'FAILED' }
  }
  RETURN {
    node: node {
      .*, mayHaveConcerns,
      createdAt: toString(node.createdAt), recordedAt: toString(node.recordedAt), updatedAt: toString(node.updatedAt)
    },
    entries: row.entries
  }
} AS whole

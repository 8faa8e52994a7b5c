// The ids of the entries nearest to a vector among those that pass a filter, which is applied inside the index.
// SEARCH has no OR and no optional condition, so one that is not asked for is a range that covers everything,
// and each workspace and domain is searched in turn.
// params: tenant, generation, vector, kinds, filter, limit
CYPHER 25
CALL () {
  WHEN $filter IS NULL THEN
    MATCH (entry:DecisisEntry)
    SEARCH entry IN (
      VECTOR INDEX decisis_entry_vector FOR $vector
      WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.kind IN $kinds
      LIMIT $limit
    ) SCORE AS score
    RETURN entry, score
  ELSE
    UNWIND $filter.ranges AS range
    MATCH (entry:DecisisEntry)
    SEARCH entry IN (
      VECTOR INDEX decisis_entry_vector FOR $vector
      WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.kind IN $kinds
        AND entry.status IN $filter.statuses AND entry.outcome IN $filter.outcomes
        AND entry.isException IN $filter.isException AND entry.setsPrecedent IN $filter.setsPrecedent
        AND entry.importance >= $filter.minImportance
        AND entry.createdAt >= $filter.since AND entry.createdAt < $filter.before
        AND entry.workspace >= range.workspace[0] AND entry.workspace <= range.workspace[1]
        AND entry.domain >= range.domain[0] AND entry.domain <= range.domain[1]
        AND entry.author >= $filter.author[0] AND entry.author <= $filter.author[1]
        AND entry.policyApplied >= $filter.policyApplied[0] AND entry.policyApplied <= $filter.policyApplied[1]
      LIMIT $limit
    ) SCORE AS score
    RETURN entry, score
}
WITH entry ORDER BY score DESC LIMIT $limit
RETURN collect(entry.id) AS ids

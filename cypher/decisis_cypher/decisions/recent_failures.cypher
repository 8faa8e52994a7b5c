// The decisions and tasks whose result is a failure, latest failure first, each with the outcome that says so.
// They are either those that writers recorded, or those among the latest 500 that proposers did. `total` stops at `most`.
// params: tenant, workspaces, byProposers, limit, most
CYPHER 25
MATCH (outcome:Outcome {tenant: $tenant, result: 'FAILED'}) USING INDEX outcome:Outcome(tenant, result, createdAt)
WHERE outcome.createdAt > datetime('0000-01-01T00:00Z')
WITH outcome ORDER BY outcome.tenant DESC, outcome.result DESC, outcome.createdAt DESC
LIMIT CASE WHEN $byProposers THEN 500 ELSE 2147483647 END
CALL (outcome) {
  FILTER (outcome.proposer IS NOT NULL) = $byProposers
  MATCH (node:Decision|Action)-[:LEADS_TO]->(outcome)
  WHERE node.tenant = $tenant AND ($workspaces IS NULL OR node.workspace IN $workspaces)
    AND NOT ($byProposers AND node.status IN ['PROPOSED', 'REJECTED'])
  // include: graph/counted_outcome
  FILTER counted = outcome
  RETURN node
}
LIMIT $most
WITH collect([node, outcome]) AS failures
RETURN [pair IN failures[..$limit] | [properties(pair[0]), properties(pair[1])]] AS failures, size(failures) AS total

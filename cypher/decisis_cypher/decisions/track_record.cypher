// Counts the decisions that match a filter, by every field that a track record groups by. `confidence` is a sum.
// A result that is only a proposer's word counts as REPORTED.
// `metrics` has, for each decision under a policy, the metrics of its writers' outcomes as JSON text, oldest first.
// params: tenant, kinds, workspaces, byUpdate, descending, earliest, latest, after, filter, counting, limit, bands
CYPHER 25
// include: graph/matching
LET metrics = CASE WHEN node.policyKey IS NOT NULL THEN COLLECT {
  MATCH (node)-[:LEADS_TO]->(outcome:Outcome) WHERE outcome.metrics IS NOT NULL AND outcome.proposer IS NULL
  RETURN outcome.metrics ORDER BY outcome.createdAt, outcome.recordedAt, outcome.id
} END
LET unanswered =
  // include: decisions/open_warnings
RETURN unanswered <> [] AS isUnanswered, toLower(node.domain) AS domain, node.policyApplied AS policy, node.policyKey AS policyKey,
       CASE WHEN node.outcomeByProposer THEN 'REPORTED' ELSE node.outcome END AS outcome,
       CASE WHEN node.isException THEN node.exceptionType END AS exceptionType,
       CASE WHEN node.confidence >= 1 THEN $bands - 1 ELSE toInteger(node.confidence * $bands + 1e-9) END AS band,
       count(*) AS count, sum(node.confidence) AS confidence, collect(nullIf(metrics, [])) AS metrics

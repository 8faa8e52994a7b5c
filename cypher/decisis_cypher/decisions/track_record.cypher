// Counts the decisions that were taken, by every field that a track record groups by. `confidence` is a sum.
// A result that is only a proposer's word counts as REPORTED.
// params: tenant, workspaces, bands
CYPHER 25
MATCH (node:Node {tenant: $tenant, kind: 'DECISION'})
USING INDEX node:Node(tenant, kind, createdAt, id)
WHERE node.createdAt IS NOT NULL AND node.id IS NOT NULL AND ($workspaces IS NULL OR node.workspace IN $workspaces)
  AND NOT coalesce(node.statusBefore, node.status) IN ['PROPOSED', 'REJECTED']
RETURN toLower(node.domain) AS domain, node.policyApplied AS policy, node.policyKey AS policyKey,
       CASE WHEN node.outcomeByProposer THEN 'REPORTED' ELSE node.outcome END AS outcome,
       CASE WHEN node.isException THEN node.exceptionType END AS exceptionType,
       CASE WHEN node.confidence >= 1 THEN $bands - 1 ELSE toInteger(node.confidence * $bands + 1e-9) END AS band,
       count(*) AS count, sum(node.confidence) AS confidence

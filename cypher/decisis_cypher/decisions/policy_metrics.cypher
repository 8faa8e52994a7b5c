// For each decision that was taken under a policy, the metrics of its writers' outcomes as JSON text, oldest first.
// params: tenant, workspaces
CYPHER 25
MATCH (decision:Decision {tenant: $tenant}) USING INDEX decision:Decision(tenant, policyKey)
WHERE decision.policyKey IS NOT NULL AND ($workspaces IS NULL OR decision.workspace IN $workspaces)
  AND NOT coalesce(decision.statusBefore, decision.status) IN ['PROPOSED', 'REJECTED']
MATCH (decision)-[:LEADS_TO]->(outcome:Outcome) WHERE outcome.metrics IS NOT NULL AND outcome.proposer IS NULL
WITH decision, outcome ORDER BY outcome.createdAt, outcome.recordedAt, outcome.id
WITH decision, collect(outcome.metrics) AS metrics
RETURN decision.policyKey AS policyKey, metrics

// The ids of the standing decisions that may need a second look, the most important first, and then the newest.
// It starts from the setbacks, so it reads no decision that rests on nothing that has had one.
// core/decisions/concerns.py has the rules. This drops only what they are sure to drop, to save it the reading.
// params: tenant, workspaces, after
CYPHER 25
CALL () {
  MATCH (premise:Node {tenant: $tenant}) USING INDEX premise:Node(tenant, statusBefore)
  WHERE premise.statusBefore IS NOT NULL
  MATCH (premise)<-[edge:SUPERSEDES]-(cause)
  RETURN premise, cause, edge.recordedAt AS recordedAt
  UNION ALL
  MATCH (premise)<-[edge:CONTRADICTS]-(cause) USING SCAN edge:CONTRADICTS WHERE premise.tenant = $tenant
  RETURN premise, cause, edge.recordedAt AS recordedAt
  UNION ALL
  MATCH (cause:Outcome {tenant: $tenant, result: 'FAILED'}) USING INDEX cause:Outcome(tenant, result, createdAt)
  WHERE cause.createdAt IS NOT NULL
  MATCH (premise)-[:LEADS_TO]->(cause)
  RETURN premise, cause, cause.updatedAt AS recordedAt
}
CALL (premise) {
  MATCH (premise)-[:INFORMED]->(decision:Decision) RETURN decision, true AS isEvidence
  UNION ALL
  MATCH (premise)<-[:REQUIRES]-(decision:Decision) RETURN decision, false AS isEvidence
  UNION ALL
  FILTER premise:Decision
  UNWIND [toLower(premise.id), premise.actionKey] AS key
  MATCH (decision:Decision {tenant: $tenant, policyKey: key}) USING INDEX decision:Decision(tenant, policyKey)
  RETURN decision, false AS isEvidence
}
LET isDated = decision.createdAt < decision.recordedAt AND cause.createdAt <> cause.recordedAt
              AND NOT (cause:Outcome AND cause.revision > 1)
FILTER decision.status IN ['ACTIVE', 'COMPLETED'] AND decision.tenant = $tenant
  AND ($workspaces IS NULL OR decision.workspace IN $workspaces)
  AND CASE
    WHEN NOT isEvidence THEN true
    WHEN isDated THEN cause.createdAt > decision.createdAt OR cause.createdAt > cause.recordedAt
    ELSE coalesce(recordedAt > decision.createdAt OR recordedAt > decision.recordedAt, true)
  END
  AND NOT EXISTS {
    (decision)-[:LEADS_TO]->(revisit:Revisit) WHERE revisit.createdAt = revisit.recordedAt AND revisit.recordedAt >= recordedAt
  }
WITH DISTINCT decision
FILTER $after IS NULL OR [decision.importance, decision.createdAt, decision.id] < $after
WITH decision ORDER BY decision.importance DESC, decision.createdAt DESC, decision.id DESC
RETURN collect(decision.id) AS ids

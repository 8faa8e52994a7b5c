// The ids of the standing decisions that may need a second look, the most important first, and then the newest.
// It starts from the setbacks, so it reads no decision that rests on nothing that has had one.
// core/decisions/concerns.py has the rules. This drops only what they are sure to drop, to save it the reading.
// It takes the `latest` supersessions and as many failures, and `isWhole` says whether those were all.
// params: tenant, workspaces, after, latest
CYPHER 25
LET superseded = COLLECT {
  MATCH (node:Node {tenant: $tenant}) USING INDEX node:Node(tenant, updatedAt, statusBefore)
  WHERE node.updatedAt > datetime('0000-01-01T00:00Z') AND node.statusBefore IS NOT NULL
  RETURN node ORDER BY node.tenant DESC, node.updatedAt DESC LIMIT $latest
}, failures = COLLECT {
  MATCH (outcome:Outcome {tenant: $tenant, result: 'FAILED'}) USING INDEX outcome:Outcome(tenant, result, createdAt)
  WHERE outcome.createdAt > datetime('0000-01-01T00:00Z')
  RETURN outcome ORDER BY outcome.tenant DESC, outcome.result DESC, outcome.createdAt DESC LIMIT $latest
}
RETURN size(superseded) < $latest AND size(failures) < $latest AS isWhole, COLLECT {
  CALL (superseded, failures) {
    UNWIND superseded AS premise
    MATCH (premise)<-[edge:SUPERSEDES]-(cause)
    RETURN premise, cause, edge.recordedAt AS recordedAt
    UNION ALL
    MATCH (premise)<-[edge:CONTRADICTS]-(cause) USING SCAN edge:CONTRADICTS WHERE premise.tenant = $tenant
    RETURN premise, cause, edge.recordedAt AS recordedAt
    UNION ALL
    UNWIND failures AS cause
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
  RETURN decision.id ORDER BY decision.importance DESC, decision.createdAt DESC, decision.id DESC
} AS ids

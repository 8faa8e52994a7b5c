// The precedents that matter most: by importance, then by how many decisions cite them, and then the newest.
// They are the first 100 standing decisions that set a precedent, and those of the newest 200 that two others cite,
// since imported records do not say that they set one. Teams leave adopted records at Proposed, so that is no bar
// to one that is cited, unless a proposer logged it. A decision that failed is no precedent to follow,
// but a proposer's word does not take one off the list.
// params: tenant, workspaces, limit
CYPHER 25
LET declared = COLLECT {
  MATCH (decision:Decision {tenant: $tenant, setsPrecedent: true})
  USING INDEX decision:Decision(tenant, setsPrecedent, importance, createdAt)
  WHERE decision.importance > 0 AND decision.createdAt IS NOT NULL AND decision:Node
    AND decision.status IN ['ACTIVE', 'COMPLETED'] AND (decision.outcome <> 'FAILED' OR decision.outcomeByProposer)
    AND ($workspaces IS NULL OR decision.workspace IN $workspaces)
  RETURN decision
  ORDER BY decision.tenant DESC, decision.setsPrecedent DESC, decision.importance DESC, decision.createdAt DESC
  LIMIT 100
}
LET newest = COLLECT {
  UNWIND coalesce($workspaces, [null]) AS workspace
  CALL (workspace) {
    WHEN workspace IS NULL THEN
      MATCH (node:Node {tenant: $tenant, kind: 'DECISION'}) USING INDEX node:Node(tenant, kind, createdAt, id)
      WHERE node.createdAt > datetime('0000-01-01T00:00Z') AND node.id IS NOT NULL
        AND (node.proposer IS NULL OR NOT node.status IN ['PROPOSED', 'REJECTED'])
      RETURN node ORDER BY node.tenant DESC, node.kind DESC, node.createdAt DESC, node.id DESC LIMIT 200
    ELSE
      MATCH (node:Node {tenant: $tenant, workspace: workspace, kind: 'DECISION'})
      USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
      WHERE node.createdAt > datetime('0000-01-01T00:00Z') AND node.id IS NOT NULL
        AND (node.proposer IS NULL OR NOT node.status IN ['PROPOSED', 'REJECTED'])
      RETURN node ORDER BY node.tenant DESC, node.workspace DESC, node.kind DESC, node.createdAt DESC, node.id DESC
      LIMIT 200
  }
  FILTER node.status IN ['ACTIVE', 'COMPLETED', 'PROPOSED'] AND (node.outcome <> 'FAILED' OR node.outcomeByProposer)
    AND NOT node.isException
  RETURN node
}
LET precedents = COLLECT {
  UNWIND declared + newest AS decision
  WITH DISTINCT decision
  LET citations = COUNT {
    (decision)-[:INFORMED]->(citing:Decision) WHERE citing.proposer IS NULL OR NOT citing.status IN ['PROPOSED', 'REJECTED']
  }
  FILTER citations >= 2 OR decision IN declared
  RETURN decision
  ORDER BY decision.importance DESC, decision.setsPrecedent DESC, citations DESC, decision.createdAt DESC, decision.id
}
RETURN [decision IN precedents[..$limit] | properties(decision)] AS nodes, size(precedents) AS total,
       size(declared) < 100 AS isTotalExact

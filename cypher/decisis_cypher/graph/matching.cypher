// Clauses that give each `node` that matches a filter, and unless they are `counting`, its `position` in the order.
// Each kind and workspace is read from an index in order, and only as far as the limit; naming every column of the
// index in ORDER BY is what lets the planner do so. The indexes by update and by subject have no workspace,
// so `workspaces` is then null. The votes on selections are left out.
// params: tenant, kinds, workspaces, byUpdate, descending, earliest, latest, after, filter, counting, limit
CYPHER 25
UNWIND $kinds AS kind
UNWIND coalesce($workspaces, [null]) AS workspace
CALL (kind, workspace) {
  CALL (kind, workspace) {
    WHEN $filter.subject IS NOT NULL AND $byUpdate THEN
      MATCH (node)-[about:ABOUT {tenant: $tenant, subject: toLower($filter.subject), kind: kind}]->()
      USING INDEX about:ABOUT(tenant, subject, kind, createdAt, id)
      WHERE about.createdAt IS NOT NULL AND about.id IS NOT NULL
      RETURN node ORDER BY CASE WHEN $descending THEN [node.updatedAt, node.id] END DESC, node.updatedAt, node.id
    WHEN $filter.subject IS NOT NULL AND $descending THEN
      MATCH (node)-[about:ABOUT {tenant: $tenant, subject: toLower($filter.subject), kind: kind}]->()
      USING INDEX about:ABOUT(tenant, subject, kind, createdAt, id)
      WHERE $earliest <= about.createdAt <= $latest AND about.id IS NOT NULL
      RETURN node ORDER BY about.tenant DESC, about.subject DESC, about.kind DESC, about.createdAt DESC, about.id DESC
    WHEN $filter.subject IS NOT NULL THEN
      MATCH (node)-[about:ABOUT {tenant: $tenant, subject: toLower($filter.subject), kind: kind}]->()
      USING INDEX about:ABOUT(tenant, subject, kind, createdAt, id)
      WHERE $earliest <= about.createdAt <= $latest AND about.id IS NOT NULL
      RETURN node ORDER BY about.tenant, about.subject, about.kind, about.createdAt, about.id
    WHEN $byUpdate AND $descending THEN
      MATCH (node:Node {tenant: $tenant, kind: kind})
      USING INDEX node:Node(tenant, kind, updatedAt, id)
      WHERE $earliest <= node.updatedAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant DESC, node.kind DESC, node.updatedAt DESC, node.id DESC
    WHEN $byUpdate THEN
      MATCH (node:Node {tenant: $tenant, kind: kind})
      USING INDEX node:Node(tenant, kind, updatedAt, id)
      WHERE $earliest <= node.updatedAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant, node.kind, node.updatedAt, node.id
    WHEN $descending AND $filter.hasUnansweredWarning THEN
      MATCH (node:Decision {tenant: $tenant})
      USING INDEX node:Decision(tenant, createdAt, id, warnedOf)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL AND node.warnedOf IS NOT NULL AND node:Node
        AND coalesce(node.workspace = workspace, true)
      RETURN node ORDER BY node.tenant DESC, node.createdAt DESC, node.id DESC
    WHEN $descending AND ($filter.statuses = ['PROPOSED'] OR workspace IS NULL AND size($filter.statuses) = 1) THEN
      MATCH (node:Node {tenant: $tenant, status: $filter.statuses[0], kind: kind})
      USING INDEX node:Node(tenant, status, kind, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL AND coalesce(node.workspace = workspace, true)
      RETURN node ORDER BY node.tenant DESC, node.status DESC, node.kind DESC, node.createdAt DESC, node.id DESC
    WHEN $descending AND workspace IS NULL AND size($filter.outcomes) = 1 THEN
      MATCH (node:Decision {tenant: $tenant, outcome: $filter.outcomes[0]})
      USING INDEX node:Decision(tenant, outcome, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL AND node:Node
      RETURN node ORDER BY node.tenant DESC, node.outcome DESC, node.createdAt DESC, node.id DESC
    WHEN workspace IS NULL AND $descending THEN
      MATCH (node:Node {tenant: $tenant, kind: kind})
      USING INDEX node:Node(tenant, kind, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant DESC, node.kind DESC, node.createdAt DESC, node.id DESC
    WHEN workspace IS NULL THEN
      MATCH (node:Node {tenant: $tenant, kind: kind})
      USING INDEX node:Node(tenant, kind, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant, node.kind, node.createdAt, node.id
    WHEN $descending THEN
      MATCH (node:Node {tenant: $tenant, workspace: workspace, kind: kind})
      USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant DESC, node.workspace DESC, node.kind DESC, node.createdAt DESC, node.id DESC
    ELSE
      MATCH (node:Node {tenant: $tenant, workspace: workspace, kind: kind})
      USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
      WHERE $earliest <= node.createdAt <= $latest AND node.id IS NOT NULL
      RETURN node ORDER BY node.tenant, node.workspace, node.kind, node.createdAt, node.id
  }
  LET position = CASE WHEN $counting THEN null WHEN $byUpdate THEN [node.updatedAt, node.id] ELSE [node.createdAt, node.id] END
  FILTER ($after IS NULL OR CASE WHEN $descending THEN position < $after ELSE position > $after END)
    AND ($filter.since IS NULL OR node.createdAt >= $filter.since)
    AND ($filter.before IS NULL OR node.createdAt < $filter.before)
    AND ($filter.updatedSince IS NULL OR node.updatedAt >= $filter.updatedSince)
    AND ($filter.updatedBefore IS NULL OR node.updatedAt < $filter.updatedBefore)
    AND ($filter.workspaces IS NULL OR node.workspace IN $filter.workspaces)
    AND node.feedbackOn IS NULL
    AND ($filter.statuses IS NULL OR node.status IN $filter.statuses)
    AND ($filter.tags IS NULL OR all(tag IN $filter.tags WHERE toLower(tag) IN [own IN node.tags | toLower(own)]))
    AND ($filter.author IS NULL OR node.author = $filter.author)
    AND ($filter.outcomes IS NULL OR node.outcome IN $filter.outcomes)
    AND ($filter.domains IS NULL OR toLower(node.domain) IN [domain IN $filter.domains | toLower(domain)])
    AND ($filter.setsPrecedent IS NULL OR node.setsPrecedent = $filter.setsPrecedent)
    AND ($filter.isException IS NULL OR node.isException = $filter.isException)
    AND ($filter.minImportance IS NULL OR node.importance >= $filter.minImportance)
    AND ($filter.policyApplied IS NULL OR node.policyKey = toLower($filter.policyApplied))
    AND ($filter.participant IS NULL OR $filter.participant IN node.participants)
    AND ($filter.approvedBy IS NULL OR node.approvedBy = $filter.approvedBy)
    AND ($filter.isTaken IS NULL OR (coalesce(node.statusBefore, node.status) IN ['PROPOSED', 'REJECTED']) <> $filter.isTaken)
  FILTER CASE WHEN $filter.hasUnansweredWarning IS NULL THEN true ELSE $filter.hasUnansweredWarning = (0 < size(
    // include: decisions/open_warnings
  )) END
  RETURN node, position LIMIT $limit
}

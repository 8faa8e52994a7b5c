// The learnings that match a filter, newest first. Confidence fades by whole days, as in confidence.py.
// params: tenant, workspaces, filter, statuses, confidence, now, halfLifeDays, latest, after, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant, kind: 'LEARNING'})
USING INDEX node:Node(tenant, kind, createdAt, id)
WHERE node.createdAt <= $latest AND node.id IS NOT NULL
WITH node ORDER BY node.tenant DESC, node.kind DESC, node.createdAt DESC, node.id DESC
LET days = floor(($now - node.lastEvidenceAt.epochSeconds) / 86400)
LET left = 0.5 ^ (CASE WHEN days > 0 THEN days ELSE 0.0 END / $halfLifeDays)
FILTER ($after IS NULL OR [node.createdAt, node.id] < $after)
  AND node.status IN $statuses
  AND ($workspaces IS NULL OR node.workspace IN $workspaces)
  AND ($filter.category IS NULL OR node.category = $filter.category)
  AND ($filter.disputed IS NULL OR node.disputed = $filter.disputed)
  AND all(tag IN coalesce($filter.tags, []) WHERE toLower(tag) IN [own IN node.tags | toLower(own)])
  AND ($filter.subject IS NULL OR toLower($filter.subject) IN [own IN coalesce(node.inheritedSubjects, []) | toLower(own)])
  AND $confidence[0] <= round(node.support * left / ((node.support + node.opposition) * left + 1), 4) <= $confidence[1]
WITH node LIMIT $limit
RETURN collect(properties(node)) AS nodes

// Keeps a `node` that passes a search's filter as it is now. The rarer conditions are left out, which only keeps more.
// params: waiting
CYPHER 25
FILTER ($waiting.kinds IS NULL OR node.kind IN $waiting.kinds)
  AND ($waiting.workspaces IS NULL OR node.workspace IN $waiting.workspaces)
  AND ($waiting.statuses IS NULL OR node.status IN $waiting.statuses)
  AND ($waiting.outcomes IS NULL OR node.outcome IN $waiting.outcomes)
  AND ($waiting.domains IS NULL OR toLower(node.domain) IN [domain IN $waiting.domains | toLower(domain)])
  AND ($waiting.since IS NULL OR node.createdAt >= $waiting.since)
  AND ($waiting.before IS NULL OR node.createdAt < $waiting.before)

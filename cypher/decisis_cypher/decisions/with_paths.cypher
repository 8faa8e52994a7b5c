// The id and the globs of each standing decision that has any. The index holds them, so these nodes are not read.
// A successor with no globs of its own comes with those of what it replaced.
// params: tenant, workspaces
CYPHER 25
CALL () {
  MATCH (decision:Decision {tenant: $tenant})
  USING INDEX decision:Decision(tenant, status, workspace, id, paths)
  WHERE decision.status IN ['ACTIVE', 'COMPLETED']
    AND decision.workspace IS NOT NULL AND decision.id IS NOT NULL AND decision.paths IS NOT NULL
    AND ($workspaces IS NULL OR decision.workspace IN $workspaces)
    AND decision.paths IS :: LIST<STRING>
  RETURN [decision.id, decision.paths] AS row
  UNION ALL
  MATCH (old:Decision {tenant: $tenant, status: 'SUPERSEDED'})
  USING INDEX old:Decision(tenant, status, workspace, id, paths)
  WHERE old.workspace IS NOT NULL AND old.id IS NOT NULL AND old.paths IS NOT NULL
    AND ($workspaces IS NULL OR old.workspace IN $workspaces)
    AND old.paths IS :: LIST<STRING> AND old.paths <> []
  CALL (old) {
    MATCH (old)<-[edge:SUPERSEDES WHERE coalesce(startNode(edge).paths, []) = []]-+(successor)
    RETURN DISTINCT successor
  }
  FILTER successor:Decision AND successor.tenant = $tenant AND successor.status IN ['ACTIVE', 'COMPLETED']
  RETURN [successor.id, old.paths] AS row
}
RETURN collect(row) AS decisions

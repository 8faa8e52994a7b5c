// Standing decisions whose date has passed and that no later Revisit follows, longest due first.
// A Revisit follows a decision directly, or through its actions and outcomes. `total` stops at `most`.
// params: tenant, workspaces, by, after, limit, most
CYPHER 25
MATCH (decision:Decision {tenant: $tenant})
USING INDEX decision:Decision(tenant, revisitAfter, id)
WHERE decision.revisitAfter <= coalesce($by, datetime.realtime('Z')) AND decision.id IS NOT NULL AND decision:Node
  AND decision.status IN ['ACTIVE', 'COMPLETED']
  AND ($workspaces IS NULL OR decision.workspace IN $workspaces)
  AND ($after IS NULL OR [decision.revisitAfter, decision.id] > $after)
  AND NOT EXISTS {
    MATCH (decision) (()-[:LEADS_TO|CHOSEN]->(:Action|Outcome)){0,2} ()-[:LEADS_TO]->(revisit:Revisit)
    WHERE revisit.createdAt >= decision.revisitAfter
  }
WITH decision ORDER BY decision.tenant, decision.revisitAfter, decision.id LIMIT $most
WITH collect(decision) AS due
RETURN [decision IN due[..$limit] | properties(decision)] AS nodes, size(due) AS total

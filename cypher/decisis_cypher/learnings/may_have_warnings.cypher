// False if no note in these workspaces is a deviation or a failed task. Among over `limit` notes, one is assumed.
// params: tenant, workspaces, limit
CYPHER 25
MATCH (note:Node {tenant: $tenant}) USING INDEX note:Node(tenant, kind, createdAt, id)
WHERE note.kind IN ['OBSERVATION', 'ACTION'] AND note.createdAt IS NOT NULL AND note.id IS NOT NULL
WITH note LIMIT $limit
RETURN count(note) = $limit OR count(CASE
  WHEN (note.noteType = 'DEVIATION' OR note.taskOutcome = 'FAILED') AND ($workspaces IS NULL OR note.workspace IN $workspaces)
  THEN 1
END) > 0 AS mayHaveWarnings

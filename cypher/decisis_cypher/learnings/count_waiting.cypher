// How many notes wait for consolidation.
// params: tenant, workspaces
CYPHER 25
MATCH (note:Node {tenant: $tenant})
USING INDEX note:Node(tenant, unconsolidatedSince)
WHERE note.unconsolidatedSince IS NOT NULL AND ($workspaces IS NULL OR note.workspace IN $workspaces)
RETURN count(*) AS count

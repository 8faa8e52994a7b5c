// The workspaces of the next `keys` nodes after this workspace, in order. A large one is thus skipped after a few keys,
// and many small ones take one statement.
// params: tenant, after, keys
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
WHERE node.workspace > $after AND node.kind IS NOT NULL AND node.createdAt IS NOT NULL AND node.id IS NOT NULL
WITH node.workspace AS workspace ORDER BY node.tenant, node.workspace LIMIT $keys
RETURN collect(DISTINCT workspace) AS workspaces, count(*) < $keys AS isLast

// The next workspace after this one that has a node. It reads one key, however many nodes there are.
// params: tenant, after
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
WHERE node.workspace > $after AND node.kind IS NOT NULL AND node.createdAt IS NOT NULL AND node.id IS NOT NULL
RETURN node.workspace AS workspace ORDER BY node.tenant, node.workspace LIMIT 1

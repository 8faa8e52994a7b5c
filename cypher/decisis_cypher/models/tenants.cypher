// Every tenant, with its number of nodes of these kinds.
// params: kinds
CYPHER 25
MATCH (node:Node)
USING INDEX node:Node(tenant, kind, createdAt, id)
WHERE node.tenant IS NOT NULL AND node.kind IS NOT NULL AND node.createdAt IS NOT NULL AND node.id IS NOT NULL
WITH node.tenant AS tenant, node.kind AS kind, count(*) AS nodes
WHERE kind IN $kinds
RETURN tenant, sum(nodes) AS nodes
ORDER BY tenant

// The tenants that have nodes waiting to be indexed.
// params:
CYPHER 25
MATCH (node:Node)
USING INDEX node:Node(tenant, unindexedSince)
WHERE node.tenant IS NOT NULL AND node.unindexedSince IS NOT NULL
RETURN DISTINCT node.tenant AS tenant

// Every tenant that has a node, a search entry or a key.
// params:
CYPHER 25
MATCH (node:Node) WHERE node.tenant IS NOT NULL AND node.id IS NOT NULL
RETURN DISTINCT node.tenant AS tenant
UNION
MATCH (guard:DecisisGuard) WHERE guard.tenant IS NOT NULL AND guard.name = 'search'
RETURN guard.tenant AS tenant
UNION
MATCH (key:DecisisKey)
RETURN key.tenant AS tenant

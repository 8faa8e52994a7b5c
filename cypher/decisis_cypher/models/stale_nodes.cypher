// Of the next `limit` nodes of these kinds after an id, those that have no entries of this generation
// for the node as it is now.
// params: tenant, generation, kinds, after, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, id)
WHERE node.id > $after AND node.kind IN $kinds
WITH node ORDER BY node.tenant, node.id LIMIT $limit
OPTIONAL MATCH (entry:DecisisEntry {tenant: $tenant, id: node.id, generation: $generation, part: 0})
LET isCurrent = entry.revision = node.revision AND entry.partsVersion = coalesce(node.partsVersion, 0)
RETURN count(node) AS seen, collect(node.id)[-1] AS last,
       collect(CASE WHEN NOT coalesce(isCurrent, false) THEN node.id END) AS stale

// Of the next `limit` nodes of these kinds after an id, those without entries of this generation for their revision.
// params: tenant, generation, kinds, after, limit
CYPHER 25
MATCH (node:Node {tenant: $tenant})
USING INDEX node:Node(tenant, id)
WHERE node.id > $after AND node.kind IN $kinds
WITH node ORDER BY node.tenant, node.id LIMIT $limit
OPTIONAL MATCH (entry:DecisisEntry {tenant: $tenant, id: node.id, generation: $generation, part: 0})
RETURN count(node) AS seen, collect(node.id)[-1] AS last,
       collect(CASE WHEN NOT coalesce(entry.revision = node.revision, false)
         THEN {node: properties(node), textHash: entry.textHash}
       END) AS stale

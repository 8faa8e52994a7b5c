// Removes an edge. An UNLINKED edge takes its place, so that the past can still be read. A missing edge gives no row.
// `isCarriedOut` says that a pending supersession goes because it has been made.
// params: tenant, source, target, type, author, now, key
CYPHER 25
MATCH (source:Node {tenant: $tenant, id: $source})
MATCH (target:Node {tenant: $tenant, id: $target})
MATCH (source)-[edge:$($type)]->(target)
CREATE (source)-[past:UNLINKED]->(target)
SET past = properties(edge), past.type = $type, past.removedAt = $now, past.removedBy = $author,
    past.removedKeyId = $key.id
DELETE edge
LET now = $now, events = [
  node IN [source, target] | {type: 'UNLINKED', node: node, author: $author, edge: [$source, $type, $target]}
]
// include: events/append
RETURN $type = 'WOULD_SUPERSEDE' AND EXISTS { (source)-[:SUPERSEDES]->(target) } AS isCarriedOut

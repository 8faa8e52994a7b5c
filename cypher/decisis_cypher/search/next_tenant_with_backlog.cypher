// The next tenant after this one that has nodes waiting to be indexed. It reads one key, however long the backlog.
// params: after
CYPHER 25
MATCH (node:Node)
USING INDEX node:Node(tenant, unindexedSince)
WHERE node.tenant > $after AND node.unindexedSince IS NOT NULL
RETURN node.tenant AS tenant ORDER BY node.tenant LIMIT 1

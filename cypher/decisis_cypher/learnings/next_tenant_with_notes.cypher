// The next tenant after this one that has notes waiting for consolidation. It reads one key, however many wait.
// params: after
CYPHER 25
MATCH (note:Node)
USING INDEX note:Node(tenant, unconsolidatedSince)
WHERE note.tenant > $after AND note.unconsolidatedSince IS NOT NULL
RETURN note.tenant AS tenant ORDER BY note.tenant LIMIT 1

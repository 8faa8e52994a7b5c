// Takes a note off the queue of consolidation, and says who is at work. If it is not waiting: no row.
// The caller holds the guard of the learnings. That of supersession has to come before any node.
// params: tenant, id, worker
CYPHER 25
MERGE (supersession:DecisisGuard {tenant: $tenant, name: 'supersession'})
SET supersession.lock = true
REMOVE supersession.lock
MATCH (guard:DecisisGuard {tenant: $tenant, name: 'learnings'})
MATCH (note:Node {tenant: $tenant, id: $id})
WHERE note.unconsolidatedSince IS NOT NULL
REMOVE note.unconsolidatedSince
SET guard.worker = $worker, guard.workedAt = datetime()
RETURN true AS taken

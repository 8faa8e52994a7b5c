// Takes a note off the queue of consolidation, and says who is at work. If it is not waiting: no row.
// The caller holds the guard of the learnings, and the lock on the note.
// params: tenant, id, worker, now
CYPHER 25
MATCH (guard:DecisisGuard {tenant: $tenant, name: 'learnings'})
MATCH (note:Node {tenant: $tenant, id: $id})
WHERE note.unconsolidatedSince IS NOT NULL
REMOVE note.unconsolidatedSince
SET note.consolidatedAt = $now, guard.worker = $worker, guard.workedAt = datetime()
RETURN true AS taken

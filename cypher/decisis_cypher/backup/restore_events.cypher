// Adds batches to the end of the feed, in their order, as events/append does but with their own times and keys.
// params: tenant, batches
CYPHER 25
LET clock = datetime.realtime('Z')
UNWIND range(0, size($batches) - 1) AS index
CREATE (batch:DecisisEvents)
SET batch = $batches[index], batch.tenant = $tenant, batch.writtenAt = clock + duration({nanoseconds: index})

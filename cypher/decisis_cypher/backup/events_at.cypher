// The batches of events that were recorded at each of these times, in the same order.
// params: tenant, times
CYPHER 25
UNWIND $times AS time
RETURN COLLECT {
  MATCH (batch:DecisisEvents {tenant: $tenant, recordedAt: time}) USING INDEX batch:DecisisEvents(tenant, recordedAt)
  RETURN batch.cells
} AS batches

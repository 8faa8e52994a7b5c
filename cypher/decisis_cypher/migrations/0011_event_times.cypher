// Finds the events of one change by its time, for a prune and for a restore.
// params:
CYPHER 25
CREATE INDEX decisis_events_recorded IF NOT EXISTS
FOR (batch:DecisisEvents) ON (batch.tenant, batch.recordedAt);

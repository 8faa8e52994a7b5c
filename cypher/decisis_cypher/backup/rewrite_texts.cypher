// Sets properties of what backup/texts or backup/event_cells returned in this transaction.
// A serving is only a cache whose text is its key, so it is dropped.
// params: tenant, writes
CYPHER 25
UNWIND $writes AS write
CALL (write) {
  WHEN write.holder = 'edge' THEN
    MATCH (source)-[edge]->() WHERE elementId(edge) = write.element AND source.tenant = $tenant
    SET edge += write.changes
  WHEN write.holder = 'serving' THEN
    MATCH (serving) WHERE elementId(serving) = write.element AND serving.tenant = $tenant
    DELETE serving
  ELSE
    MATCH (holder) WHERE elementId(holder) = write.element AND holder.tenant = $tenant
    SET holder += write.changes
}

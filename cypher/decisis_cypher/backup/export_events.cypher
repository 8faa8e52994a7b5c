// The next events that had happened by an instant, in the order of the feed. events/append lays out their cells.
// Those that a restore caused are left out, or each round of export and restore would add the whole graph to the log.
// An event takes about 300 characters. See export_nodes.cypher.
// params: tenant, workspace, asOf, after, limit, characters
CYPHER 25
LET after = coalesce(toIntegerOrNull($after), 0), most = coll.min([$limit, $characters / 300 + 1])
CALL (after) {
  MATCH (batch:DecisisEvents {tenant: $tenant}) USING INDEX batch:DecisisEvents(tenant, position)
  WHERE batch.position > after AND batch.recordedAt <= $asOf AND batch.isOfRestore IS NULL
  WITH batch ORDER BY batch.tenant, batch.position
  LET cells = batch.cells, count = batch.count, time = toString(batch.recordedAt)
  UNWIND range(0, count - 1) AS index
  LET position = batch.position - count + 1 + index
  FILTER position > after AND cells[12 * index] <> ''
  LIMIT $limit
  RETURN collect({
    position: position, recordedAt: time, keyId: batch.keyId, keyName: batch.keyName, cells: cells[12 * index..12 * index + 12]
  }) AS events
}
LET found = events[..most]
LET rows = [event IN found WHERE $workspace IS NULL OR event.cells[1] = $workspace]
RETURN CASE WHEN size(found) = most THEN toString(last(found).position) END AS last, false AS hasMore,
       300 * size(rows) AS characters, rows

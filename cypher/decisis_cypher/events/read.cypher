// The first or the last events with a position above `after` and up to `until`, in the order in which they were met.
// A batch's position is that of its last event, and it has at most 200. events/append lays out its cells.
// An event is on a subject if its node is about it now, or was just before or after it. A deletion keeps only the
// buckets of its subjects, so it is on every subject in those.
// params: tenant, after, until, backwards, topics, workspaces, subject, bucket, limit
CYPHER 25
CALL () {
  WHEN $backwards THEN
    MATCH (batch:DecisisEvents {tenant: $tenant}) USING INDEX batch:DecisisEvents(tenant, position)
    WHERE $after < batch.position < $until + 200
    RETURN batch ORDER BY batch.tenant DESC, batch.position DESC
  ELSE
    MATCH (batch:DecisisEvents {tenant: $tenant}) USING INDEX batch:DecisisEvents(tenant, position)
    WHERE $after < batch.position < $until + 200
    RETURN batch ORDER BY batch.tenant, batch.position
}
LET cells = batch.cells, count = batch.count, last = batch.position
UNWIND CASE WHEN $backwards THEN range(count - 1, 0, -1) ELSE range(0, count - 1) END AS index
LET position = last - count + 1 + index, row = cells[12 * index..12 * index + 12]
FILTER $after < position <= $until AND row[0] IN $topics AND ($workspaces IS NULL OR row[1] IN $workspaces)
LET isDeletion = row[2] = 'DELETED'
FILTER CASE WHEN $subject IS NULL THEN true WHEN isDeletion THEN row[8] CONTAINS $bucket ELSE toLower($subject) IN COLLECT {
  MATCH (node:Node {tenant: $tenant, id: row[3]}) USING INDEX node:Node(tenant, id)
  UNWIND coalesce(node.subjects, []) + coalesce(node.inheritedSubjects, []) AS name
  RETURN toLower(name) AS name
  UNION ALL
  UNWIND [toInteger(row[6]) - 1, toInteger(row[6])] AS revision
  MATCH (past:DecisisRevision {tenant: $tenant, id: row[3], revision: revision})
  UNWIND past.subjects AS name
  RETURN toLower(name) AS name
} END
LIMIT $limit
RETURN collect({
  position: position, recordedAt: toString(batch.recordedAt), keyId: batch.keyId, keyName: batch.keyName,
  topic: row[0], workspace: row[1], type: row[2], id: row[3], kind: row[4], status: row[5], revision: toInteger(row[6]),
  author: row[7], fields: CASE WHEN isDeletion THEN '' ELSE row[8] END, edge: row[9..]
}) AS events

// Stores the events of a statement. That statement includes this one, so a write pays for no further round trip.
// It has to define `now`, and `events`: a list of maps with `type` and `node`, and where they apply `author`,
// `fields` (names joined by commas), `edge` ([from, type, to]) and `isOfSelection`, which files it with the selections.
// `isOfRestore` keeps a statement's events out of exports.
// A node for each event would slow a large write, so up to 200 share a batch, as rows of 12 cells that events/read
// unpacks. No cell holds a node's text. It takes no lock: events/number gives the batch its place after the commit.
// params: tenant, key
CYPHER 25
CALL (events, now) {
  UNWIND range(0, size(events) - 1, 200) AS start
  // With a step, Neo4j's range is [0] for no events.
  FILTER start < size(events)
  LET part = events[start..start + 200], clock = datetime.realtime('Z')
  CREATE (:DecisisEvents {
    tenant: $tenant,
    writtenAt: CASE WHEN now > clock THEN now ELSE clock END + duration({nanoseconds: start / 200}),
    recordedAt: now,
    keyId: $key.id,
    keyName: $key.name,
    isOfRestore: part[0].isOfRestore,
    count: size(part),
    cells: [cell IN coll.flatten([event IN part | [
      CASE WHEN event.isOfSelection OR event.node.feedbackOn IS NOT NULL THEN 'SELECTION' ELSE event.node.kind END,
      event.node.workspace, event.type, event.node.id, event.node.kind, event.node.status, event.node.revision,
      event.author, event.fields, event.edge[0], event.edge[1], event.edge[2]
    ]], 1) | coalesce(toStringOrNull(cell), '')]
  })
}

// Locks the nodes in the order given, and only then reads them. An unknown id is left out.
// `now` is later than the last change to any of them, even if the clock has stepped back. A change that locks again
// passes its `instant` in place of the clock, so that all it writes has one time.
// params: tenant, ids, instant
CYPHER 25
CALL () {
  UNWIND $ids AS id
  MATCH (node:Node {tenant: $tenant, id: id})
  SET node.lock = true
  REMOVE node.lock
}
CALL () {
  UNWIND $ids AS id
  MATCH (node:Node {tenant: $tenant, id: id})
  LET isProtected = node.kind IN ['RULE', 'SELECTION'] OR node.feedbackOn IS NOT NULL
  RETURN collect(node {.id, .kind, .workspace, .fingerprint, isProtected, hasSubjects: node.subjects IS NOT NULL}) AS nodes,
         max(CASE WHEN node.updatedAt IS :: ZONED DATETIME AND node.updatedAt <> coalesce($instant, 0) THEN node.updatedAt END)
           + duration({microseconds: 1}) AS earliest
}
LET clock = coalesce($instant, datetime.truncate('microsecond', datetime.realtime('Z')))
RETURN nodes,
       COLLECT { UNWIND $ids AS id MATCH (:DecisisDeleted {tenant: $tenant, id: id}) RETURN id } AS deleted,
       CASE WHEN earliest > clock THEN earliest ELSE clock END AS now

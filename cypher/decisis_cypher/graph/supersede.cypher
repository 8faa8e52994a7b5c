// Supersedes `old` by `new`, or says in `verdict` why not. The two ids differ.
// The lock comes first, because two supersessions that share no node can still close a cycle together.
// A successor that is not accepted retires nothing: the verdict is then 'pending', and the caller links the two.
// `now` is null unless this is part of a larger change.
// params: tenant, old, new, reason, split, evenIfProposed, author, now, key
CYPHER 25
MERGE (lock:DecisisGuard {tenant: $tenant, name: 'supersession'})
SET lock.lock = true
REMOVE lock.lock
CALL () {
  UNWIND CASE WHEN $old < $new THEN [$old, $new] ELSE [$new, $old] END AS id
  MATCH (node:Node {tenant: $tenant, id: id})
  SET node.lock = true
  REMOVE node.lock
}
OPTIONAL MATCH (old:Node {tenant: $tenant, id: $old})
OPTIONAL MATCH (new:Node {tenant: $tenant, id: $new})
OPTIONAL MATCH chain = shortestPath((old)-[:SUPERSEDES*]->(new))
LET successors = COLLECT {
  MATCH (old)<-[edge:SUPERSEDES]-(successor:Node) RETURN successor.id ORDER BY edge.recordedAt, successor.id
}
LET verdict = CASE
  WHEN old IS NULL OR new IS NULL THEN 'not found'
  WHEN any(node IN [old, new] WHERE node.kind IN ['RULE', 'SELECTION'] OR node.feedbackOn IS NOT NULL) THEN 'protected'
  WHEN $new IN successors THEN 'unchanged'
  WHEN chain IS NOT NULL THEN 'cycle'
  WHEN successors <> [] AND NOT $split THEN 'already superseded'
  WHEN coalesce(new.statusBefore, new.status) = 'REJECTED' THEN 'pending'
  WHEN coalesce(new.statusBefore, new.status) = 'PROPOSED' AND NOT $evenIfProposed THEN 'pending'
  ELSE 'superseded'
END
CALL (old, new, successors, verdict) {
  FILTER verdict = 'superseded'
  LET clock = datetime.truncate('microsecond', datetime.realtime('Z')),
      earliest = CASE WHEN old.updatedAt > new.updatedAt THEN old.updatedAt ELSE new.updatedAt END
                 + duration({microseconds: 1})
  LET now = coalesce($now, CASE WHEN earliest > clock THEN earliest ELSE clock END)
  CREATE (past:DecisisRevision)
  SET past = properties(old), past.inheritedSubjects = null
  CREATE (new)-[:SUPERSEDES {
    reason: $reason,
    author: $author,
    keyId: $key.id,
    createdAt: CASE WHEN new.recordedAt = now THEN new.createdAt ELSE now END,
    recordedAt: now
  }]->(old)
  SET old.statusBefore = coalesce(past.statusBefore, past.status),
      old.status = 'SUPERSEDED',
      old.supersededReason = coalesce($reason, past.supersededReason),
      old.supersededBy = successors + $new,
      old.revision = past.revision + 1,
      old.changedParts = null,
      old.updatedAt = now,
      old.updatedBy = $author,
      old.keyId = $key.id,
      old.keyName = $key.name,
      old.unindexedSince = now
  LET edge = [$new, 'SUPERSEDES', $old]
  LET events = [
    {type: 'SUPERSEDED', node: old, author: $author, edge: edge, fields: 'status,supersededBy'},
    {type: 'LINKED', node: new, author: $author, edge: edge}
  ]
  // include: events/append
}
RETURN verdict, successors, [node IN nodes(chain) | node.id] AS chain, properties(old) AS old, properties(new) AS new,
       head(COLLECT { MATCH (new)-[edge:WOULD_SUPERSEDE]->(old) RETURN edge {.metadata} }) AS pending

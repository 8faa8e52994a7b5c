// Takes a deleted note's words out of the past revisions and the search entries of learnings, which have been
// reweighed without it. The caller holds the search lock.
// params: tenant, ids, note, now
CYPHER 25
UNWIND $ids AS id
MATCH (learning:Node {tenant: $tenant, id: id})
CALL (learning, id) {
  MATCH (past:DecisisRevision {tenant: $tenant, id: id}) WHERE past.revision IS NOT NULL
  LET tags = [tag IN past.tags WHERE tag IN learning.tags], paths = [path IN past.paths WHERE path IN learning.paths]
  SET past.tags = nullIf(tags, []), past.paths = nullIf(paths, [])
  FILTER past.wordedBy = $note
  SET past.label = learning.label, past.content = learning.content, past.wordedBy = learning.wordedBy
}
CALL (id) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: id}) WHERE entry.generation IS NOT NULL AND entry.part IS NOT NULL
  DELETE entry
}
SET learning.unindexedSince = $now, learning.partsVersion = coalesce(learning.partsVersion, 0) + 1

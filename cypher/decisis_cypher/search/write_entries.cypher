// Stores the entries of nodes, unless the node is gone, its options or outcomes have changed, newer entries are there,
// or the model is no longer in use. Deletion takes the same guard, so deleted text cannot come back.
// A row may hold only some of a node's `count` entries. An entry without a `vector` keeps the one that was made from the same text.
// It locks no node: this commit is slow, and a write must not wait for it.
// params: tenant, generation, nodes
CYPHER 25
MERGE (guard:DecisisGuard {tenant: $tenant, name: 'search'})
SET guard.lock = true
REMOVE guard.lock
MATCH (search:DecisisSearchModel {key: 'search'})
WHERE $generation IN [search.generation, search.nextGeneration]
UNWIND $nodes AS row
MATCH (node:Node {tenant: $tenant, id: row.id})
LET stored = COLLECT {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation}) WHERE entry.part IS NOT NULL
  RETURN entry {.revision, .textHash} ORDER BY entry.part
}
FILTER coalesce(node.partsVersion, 0) = row.version.partsVersion
  AND coalesce(stored[0].revision <= row.version.revision, true)
  AND all(new IN row.entries WHERE new.vector IS NOT NULL OR stored[new.part].textHash = new.properties.textHash)
CALL (row) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation})
  WHERE entry.part >= row.count
  DELETE entry
}
CALL (row) {
  UNWIND row.entries AS new
  MERGE (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation, part: new.part})
  SET entry += new.properties, entry += CASE new.part WHEN 0 THEN row.stamp ELSE {} END
  FILTER new.vector IS NOT NULL
  CALL db.create.setNodeVectorProperty(entry, 'vector', new.vector)
}
CALL (row) {
  UNWIND CASE WHEN row.entries[0].part > 0 THEN [row.id] END AS continued
  MATCH (entry:DecisisEntry {tenant: $tenant, id: continued, generation: $generation, part: 0})
  SET entry += row.stamp
}
RETURN collect(row.id) AS written

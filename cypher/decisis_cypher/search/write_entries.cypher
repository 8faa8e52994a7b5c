// Stores the entries of nodes, unless the node is gone, newer entries are there, or the model is no longer in use.
// A null for `vectors` keeps those that were made from the same text. Deletion takes the same guard.
// It locks no node: this commit is slow, and a write must not wait for it.
// params: tenant, generation, nodes
CYPHER 25
MERGE (guard:DecisisGuard {tenant: $tenant, name: 'search'})
SET guard.lock = true
REMOVE guard.lock
MATCH (search:DecisisSearchModel {key: 'search'})
WHERE $generation IN [search.generation, search.nextGeneration]
UNWIND $nodes AS row
MATCH (:Node {tenant: $tenant, id: row.id})
OPTIONAL MATCH (stored:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation, part: 0})
WITH row, stored.revision AS revision, stored.textHash AS textHash
WHERE coalesce(revision <= row.fields.revision, true) AND (row.vectors IS NOT NULL OR textHash = row.textHash)
CALL (row) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation})
  WHERE entry.part >= row.parts
  DELETE entry
}
CALL (row) {
  UNWIND range(0, row.parts - 1) AS part
  MERGE (entry:DecisisEntry {tenant: $tenant, id: row.id, generation: $generation, part: part})
  SET entry += row.fields, entry += CASE part WHEN 0 THEN row.keywords ELSE {} END, entry.textHash = row.textHash
  FILTER row.vectors IS NOT NULL
  CALL db.create.setNodeVectorProperty(entry, 'vector', row.vectors[part])
}
RETURN collect(row.id) AS written

// Removes the search entries of these ids, and has the indexer make new ones for those that are nodes.
// The caller holds the search lock. The new version stops an indexer that has read the old text.
// params: tenant, ids, now
CYPHER 25
UNWIND $ids AS id
CALL (id) {
  MATCH (entry:DecisisEntry {tenant: $tenant, id: id}) WHERE entry.generation IS NOT NULL AND entry.part IS NOT NULL
  DETACH DELETE entry
}
MATCH (node:Node {tenant: $tenant, id: id})
SET node.unindexedSince = $now, node.partsVersion = coalesce(node.partsVersion, 0) + 1

// The vectors that the entries of these nodes hold for these hashes of texts.
// params: tenant, generation, asked
CYPHER 25
UNWIND $asked.ids AS id
MATCH (entry:DecisisEntry {tenant: $tenant, id: id, generation: $generation})
WHERE entry.part IS NOT NULL AND entry.textHash IN $asked.hashes AND entry.vector IS NOT NULL
RETURN collect([entry.textHash, entry.vector]) AS vectors

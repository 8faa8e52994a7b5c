// Each of these that is a learning, with the newest notes for it and against it.
// A note no longer counts against it once that note's own learning has been superseded or given up.
// One that has itself been superseded or given up counts on neither side.
// params: tenant, ids, limit
CYPHER 25
UNWIND $ids AS id
MATCH (learning:Node {tenant: $tenant, id: id})
FILTER learning:Learning
CALL (learning) {
  MATCH (learning)<-[edge:INFORMED|CONTRADICTS]-(note:Node)
  WHERE NOT note.status IN ['REJECTED', 'DEPRECATED', 'SUPERSEDED']
    AND (edge:INFORMED OR NOT EXISTS { (note)-[:INFORMED]->(own:Learning) WHERE own.status <> 'ACTIVE' })
  WITH edge:INFORMED AS supports, note ORDER BY note.createdAt DESC, note.id
  RETURN collect(CASE WHEN supports THEN note END) AS supporting, collect(CASE WHEN NOT supports THEN note END) AS opposing
}
RETURN properties(learning) AS learning, size(supporting) AS evidenceCount,
       learning.wordedBy IS NULL OR any(note IN supporting WHERE note.id = learning.wordedBy) AS keepsWording,
       [note IN supporting[..$limit] | note {
         .*, createdAt: toString(note.createdAt), recordedAt: toString(note.recordedAt), updatedAt: null
       }] AS supporting,
       [note IN opposing[..$limit] | note {
         .*, createdAt: toString(note.createdAt), recordedAt: toString(note.recordedAt), updatedAt: null
       }] AS opposing

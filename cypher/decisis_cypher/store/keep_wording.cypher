// Clauses that take a `node`. If it is a learning that somebody reworded under a release, it stops naming a note as the
// source of its text. Only a rewording changed the text and left that note.
// params:
CYPHER 25
FILTER node:Learning AND EXISTS {
  MATCH (past:DecisisRevision {tenant: node.tenant, id: node.id}) WHERE past.revision IS NOT NULL
    AND past.wordedBy = node.wordedBy AND (past.content <> node.content OR past.label <> node.label)
}
REMOVE node.wordedBy

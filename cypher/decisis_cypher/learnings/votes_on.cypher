// Each author's latest vote on each node, or on a note that supports it if it is a learning.
// params: tenant, ids, limit
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
CALL (node, id) {
  UNWIND [id] + COLLECT { MATCH (node:Learning)<-[:INFORMED]-(note:Node) RETURN note.id } AS subject
  MATCH (vote:DecisisVote {tenant: $tenant, subject: subject})
  USING INDEX vote:DecisisVote(tenant, subject, id)
  WHERE vote.id IS NOT NULL
  WITH vote ORDER BY vote.createdAt DESC, vote.recordedAt DESC
  WITH vote.author AS author, head(collect(vote)) AS latest
  RETURN latest ORDER BY latest.createdAt DESC LIMIT $limit
}
RETURN id, latest.useful AS useful, latest.topic AS topic, latest.model AS model

// The learnings and the lone, consolidated notes nearest to a note in its workspace, nearest first.
// A learning is active, or somebody has turned it down: then the same note again must not make a new one.
// A note that is part of a learning stands for it, so a learning is found before it has been indexed.
// Earlier and later notes are searched apart: behind a backlog, the later ones would crowd out the others.
// The newest notes that dispute a learning are returned with it, since its own notes could crowd those out.
// The learnings' version (`turn`) is read first, so that any change after it is noticed.
// params: tenant, id, generation, pool, limit
CYPHER 25
OPTIONAL MATCH (lock:DecisisGuard {tenant: $tenant, name: 'learnings'})
WITH max(coalesce(lock.turn, 0)) AS version
RETURN version, COLLECT {
  MATCH (note:Node {tenant: $tenant, id: $id})
  MATCH (own:DecisisEntry {tenant: $tenant, id: $id, generation: $generation, part: 0})
  LET vector = own.vector, workspace = own.workspace, always = 9223372036854775807
  UNWIND [
    {kinds: ['LEARNING'], statuses: ['REJECTED', 'DEPRECATED'], since: -always, until: always},
    {kinds: ['LEARNING'], since: -always, until: always},
    {kinds: ['OBSERVATION', 'ACTION'], since: -always, until: own.createdAt},
    {kinds: ['OBSERVATION', 'ACTION'], since: own.createdAt + 1, until: always}
  ] AS among
  LET kinds = among.kinds, statuses = coalesce(among.statuses, ['ACTIVE', 'COMPLETED']),
      since = among.since, until = among.until
  MATCH (entry:DecisisEntry)
  SEARCH entry IN (
    VECTOR INDEX decisis_entry_vector FOR vector
    WHERE entry.tenant = $tenant AND entry.generation = $generation AND entry.workspace = workspace
      AND entry.kind IN kinds AND entry.status IN statuses
      AND entry.createdAt >= since AND entry.createdAt <= until
    LIMIT $pool
  ) SCORE AS score
  MATCH (found:Node {tenant: $tenant, id: entry.id})
  FILTER found:Learning OR (found.noteType IS NOT NULL AND found.unconsolidatedSince IS NULL)
  LET node = CASE
    WHEN found:Learning THEN found
    ELSE coalesce(head(COLLECT { MATCH (found)-[:INFORMED]->(learning:Learning) RETURN learning }), found)
  END
  WITH note, vector, node AS near, max(score) AS nearness
  CALL (vector, near, nearness) {
    RETURN near AS node, nearness AS score
    UNION ALL
    MATCH (near:Learning)<-[:CONTRADICTS]-(objector:Node) WHERE objector.noteType IS NOT NULL
    WITH objector ORDER BY objector.createdAt DESC LIMIT 3
    MATCH (its:DecisisEntry {tenant: $tenant, id: objector.id, generation: $generation, part: 0})
    RETURN coalesce(head(COLLECT { MATCH (objector)-[:INFORMED]->(rival:Learning) RETURN rival }), objector) AS node,
           vector.similarity.cosine(its.vector, vector) AS score
  }
  FILTER node <> note AND NOT EXISTS { (note)-[:UNLINKED]-(node) } AND (
    node.status IN ['ACTIVE', 'COMPLETED']
    OR node:Learning AND (node.status = 'REJECTED' OR node.status = 'DEPRECATED' AND node.lapsed IS NULL)
  )
  WITH node, max(score) AS score
  RETURN {
    node: properties(node), cosine: 2 * score - 1, objects: EXISTS { (node)-[:CONTRADICTS]->(:Learning {status: 'ACTIVE'}) }
  } ORDER BY score DESC, node.id LIMIT $limit
} AS neighbours

// What the integrity check needs to know of each node.
// params: tenant, ids, generation, types
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
LET erased = []
LET inherited =
  // include: graph/inherited_subjects
RETURN properties(node) AS node, labels(node) AS labels,
       inherited, COLLECT { MATCH (node)-[about:ABOUT]->(:DecisisSubject) RETURN about.subject } AS about,
       COUNT { MATCH (past:DecisisRevision {tenant: $tenant, id: id}) WHERE past.revision IS NOT NULL } AS revisions,
       EXISTS { (:DecisisDeleted {tenant: $tenant, id: id}) } AS deleted,
       EXISTS {
         MATCH (successor)-[:SUPERSEDES]->(node) WHERE successor <> node
         MATCH shortestPath((node)-[:SUPERSEDES*]->(successor))
       } AS inCycle,
       COLLECT {
         MATCH (successor:Node)-[:SUPERSEDES]->(node)
         LET status = coalesce(successor.statusBefore, successor.status)
         FILTER status IN ['PROPOSED', 'REJECTED']
         RETURN {id: successor.id, status: status} ORDER BY successor.id
       } AS notAccepted,
       COLLECT {
         MATCH (source)-[edge]->(node) WHERE type(edge) IN $types
         WITH source, node, type(edge) AS type, count(*) AS count
         WHERE count > 1 OR source = node OR NOT coalesce(source:Node AND source.tenant = $tenant, false)
         RETURN {type: type, count: count}
       } AS badEdges,
       COLLECT {
         MATCH (entry:DecisisEntry {tenant: $tenant, id: id, generation: $generation}) WHERE entry.part IS NOT NULL
         RETURN entry {.*, vector: null, hasVector: entry.vector IS NOT NULL} ORDER BY entry.part
       } AS entries

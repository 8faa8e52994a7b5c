// A page of the nodes about a subject, by id, or with `toDelete` of those for which `isOnly` holds.
// `isOnly` says that a node itself names this subject and has no other. A rule never is: without it, what it denies
// would be allowed. `follows` says that it is an option, an outcome or a learning that comes only from such nodes.
// `detached` are the learnings that it has left, and that still have its words.
// params: tenant, subject, after, toDelete, limit
CYPHER 25
MATCH (subject:DecisisSubject {tenant: $tenant, name: toLower($subject)})<-[about:ABOUT]-(node:Node)
WHERE about.id > $after
WITH subject, node ORDER BY about.id
LET isOnly = node.subjects IS NOT NULL AND COUNT { (node)-[:ABOUT]->() } = 1 AND NOT node:Rule
FILTER isOnly OR NOT $toDelete
LIMIT $limit
LET sources = COLLECT {
  MATCH (node:Option|Outcome|Learning)<-[edge:CHOSEN|REJECTED|LEADS_TO|INFORMED]-(source:Node)
  WHERE edge:INFORMED = node:Learning
  LET goes = source.subjects IS NOT NULL AND COUNT { (source)-[:ABOUT]->() } = 1 AND EXISTS { (source)-[:ABOUT]->(subject) }
  FILTER goes OR NOT (node:Learning AND source.status IN ['REJECTED', 'DEPRECATED', 'SUPERSEDED'])
  RETURN DISTINCT goes
}
RETURN node.id AS id, isOnly, sources = [true] AS follows,
       COLLECT {
         MATCH (node)-[:UNLINKED]->(learning:Learning) WHERE isOnly AND learning.wordedBy = node.id RETURN learning.id
       } AS detached

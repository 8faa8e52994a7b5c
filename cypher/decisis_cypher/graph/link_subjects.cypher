// Makes the ABOUT edges of these nodes, and of their options, outcomes and learnings, agree with their subjects.
// The nodes in `erased` count as having none. A subject that nothing is about any more is deleted.
// Every subject is locked before its edges change, so none is deleted while another change links to it.
// params: tenant, ids, erased
CYPHER 25
UNWIND $ids AS id
MATCH (changed:Node {tenant: $tenant, id: id})
UNWIND [changed] + COLLECT {
  MATCH (changed)-[:CHOSEN|REJECTED|LEADS_TO|INFORMED]->(heir:Option|Outcome|Learning) RETURN heir
} AS node
WITH DISTINCT node, $erased AS erased
LET inherited =
  // include: graph/inherited_subjects
LET wanted = coll.distinct([name IN coalesce(node.subjects, []) + inherited WHERE NOT node.id IN erased | toLower(name)])
CALL (node, inherited) {
  FILTER inherited <> coalesce(node.inheritedSubjects, [])
  SET node.inheritedSubjects = nullIf(inherited, [])
  FILTER node:Learning OR node:Outcome AND (node.content IS NOT NULL OR toUpper(node.label) <> coalesce(node.result, ''))
  SET node.partsVersion = coalesce(node.partsVersion, 0) + 1, node.unindexedSince = datetime.realtime('Z')
}
// A learning may have thousands, so the two lists are compared by a sum.
UNWIND [name IN wanted | [name, 1]] + COLLECT { MATCH (node)-[about:ABOUT]->() RETURN [about.subject, -1] } AS pair
WITH node, pair[0] AS name, sum(pair[1]) AS lacking WHERE lacking <> 0
WITH name, collect(CASE WHEN lacking > 0 THEN node END) AS joining, collect(CASE WHEN lacking < 0 THEN node END) AS leaving
ORDER BY name
MERGE (subject:DecisisSubject {tenant: $tenant, name: name})
SET subject.lock = true
REMOVE subject.lock
FOREACH (node IN joining |
  CREATE (node)-[:ABOUT {tenant: $tenant, subject: name, kind: node.kind, createdAt: node.createdAt, id: node.id}]->(subject)
)
CALL (name, leaving) {
  UNWIND leaving AS node
  MATCH (node)-[about:ABOUT]->() WHERE toString(about.subject) = name
  DELETE about
}
FILTER NOT EXISTS { (subject)--() }
DELETE subject

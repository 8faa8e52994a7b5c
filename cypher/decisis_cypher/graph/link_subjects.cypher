// Makes the ABOUT edges of these nodes, and of their options and outcomes, agree with their subjects.
// The nodes in `erased` count as having none. A subject that nothing is about any more is deleted.
// Every subject is locked before its edges change, so none is deleted while another change links to it.
// params: tenant, ids, erased
CYPHER 25
UNWIND $ids AS id
MATCH (changed:Node {tenant: $tenant, id: id})
UNWIND [changed] + COLLECT { MATCH (changed)-[:CHOSEN|REJECTED|LEADS_TO]->(part:Option|Outcome) RETURN part } AS node
WITH DISTINCT node
LET inherited = COLLECT {
  MATCH (node:Option|Outcome)<-[:CHOSEN|REJECTED|LEADS_TO]-(owner:Decision|Action) WHERE NOT owner.id IN $erased
  UNWIND owner.subjects AS name
  RETURN DISTINCT name ORDER BY name
}
LET wanted = coll.distinct([name IN coalesce(node.subjects, []) + inherited WHERE NOT node.id IN $erased | toLower(name)]),
    linked = COLLECT { MATCH (node)-[about:ABOUT]->() RETURN about.subject }
CALL (node, inherited) {
  FILTER inherited <> coalesce(node.inheritedSubjects, [])
  SET node.inheritedSubjects = nullIf(inherited, [])
  FILTER node:Outcome AND (node.content IS NOT NULL OR toUpper(node.label) <> coalesce(node.result, ''))
  SET node.partsVersion = coalesce(node.partsVersion, 0) + 1, node.unindexedSince = datetime.realtime('Z')
}
UNWIND [name IN wanted + linked WHERE (name IN wanted) <> (name IN linked)] AS name
WITH name, collect(CASE WHEN name IN wanted THEN node END) AS joining, collect(CASE WHEN name IN linked THEN node END) AS leaving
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

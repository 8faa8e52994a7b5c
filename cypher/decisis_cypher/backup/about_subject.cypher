// The nodes about a subject, oldest first. `isOnly` says that a node itself names this subject and has no other, and is
// no learning whose subjects are those of its notes. `owners` are the nodes of which it is an option or an outcome.
// params: tenant, subject
CYPHER 25
MATCH (:DecisisSubject {tenant: $tenant, name: toLower($subject)})<-[:ABOUT]-(node:Node)
RETURN node.id AS id,
       node.subjects IS NOT NULL AND COUNT { (node)-[:ABOUT]->() } = 1 AND NOT EXISTS { (node:Learning)<-[:INFORMED]-() }
         AND NOT node.kind IN ['RULE', 'SELECTION'] AND node.feedbackOn IS NULL AS isOnly,
       COLLECT { MATCH (node:Option|Outcome)<-[:CHOSEN|REJECTED|LEADS_TO]-(owner:Node) RETURN owner.id } AS owners,
       COLLECT { MATCH (node)-[:INFORMED|CONTRADICTS|UNLINKED]->(learning:Learning) RETURN learning.id } AS learnings
ORDER BY node.createdAt, id

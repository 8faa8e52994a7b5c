// Remembers the topic and the features that each node was last served to an author with.
// params: tenant, author, model, topic, served
CYPHER 25
UNWIND $served AS row
MATCH (:Node {tenant: $tenant, id: row.id})
MERGE (serving:DecisisServing {tenant: $tenant, subject: row.id, author: $author})
SET serving.model = $model, serving.topic = $topic, serving.features = row.features, serving.at = datetime()

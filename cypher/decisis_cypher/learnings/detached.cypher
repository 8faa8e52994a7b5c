// Which of these notes a person has detached from a learning, or support it, and so are not to be set against it.
// params: tenant, id, notes
CYPHER 25
UNWIND $notes AS id
MATCH (note:Node {tenant: $tenant, id: id})
WHERE EXISTS { (note)-[:UNLINKED|INFORMED]->(learning:Learning) WHERE learning.id = $id }
RETURN collect(id) AS ids

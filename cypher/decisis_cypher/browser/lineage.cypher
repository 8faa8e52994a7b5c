// A node with its causes and effects, up to three edges away, for Neo4j Browser to draw.
// params: tenant, id
CYPHER 25
MATCH (node:Node {tenant: $tenant, id: $id})
CALL (node) {
  MATCH path = (node)(()-[:!UNLINKED]->()){0,3}() RETURN path LIMIT 100
  UNION
  MATCH path = (node)(()<-[:!UNLINKED]-()){1,3}() RETURN path LIMIT 100
}
RETURN path

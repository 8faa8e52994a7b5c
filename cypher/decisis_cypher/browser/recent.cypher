// The newest decisions with their neighbours, for Neo4j Browser to draw.
// params: tenant
CYPHER 25
MATCH (decision:Node {tenant: $tenant, kind: 'DECISION'})
WITH decision ORDER BY decision.createdAt DESC LIMIT 15
MATCH path = (decision)(()-[:!UNLINKED]-()){0,1}()
RETURN path LIMIT 200

// The keys.
// params:
CYPHER 25
CREATE CONSTRAINT decisis_key_id IF NOT EXISTS
FOR (key:DecisisKey) REQUIRE (key.tenant, key.id) IS UNIQUE;

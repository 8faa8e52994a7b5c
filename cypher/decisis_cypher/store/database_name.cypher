// The name of the database that this session reaches.
// params:
CYPHER 25
CALL db.info() YIELD name
RETURN name

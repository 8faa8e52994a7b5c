// One row, as soon as the database takes queries.
// params:
CYPHER 25
RETURN true AS ready

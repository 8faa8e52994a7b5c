// Answers if the database does.
// params:
CYPHER 25
RETURN true AS alive

// The time by the database's clock, which stamps every change.
// params:
CYPHER 25
RETURN datetime.realtime('Z') AS now

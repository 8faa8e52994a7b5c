// How many supersessions there are.
// params: tenant
CYPHER 25
MATCH ()-[:SUPERSEDES]->(old:Node)
WHERE old.tenant = $tenant
RETURN count(*) AS count

// Whether a stored selection rests on a rule.
// params: tenant, id
CYPHER 25
MATCH (rule:Node {tenant: $tenant, id: $id})
RETURN EXISTS { (rule)-[:INFORMED]->(:Selection) } AS needed

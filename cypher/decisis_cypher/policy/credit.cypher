// Moves the feedback counts of rules, which makes no revision. The caller holds the guard of their workspace.
// params: tenant, ids, positive, negative, version
CYPHER 25
UNWIND $ids AS id
MATCH (rule:Node {tenant: $tenant, id: id})
SET rule.positive = rule.positive + $positive, rule.negative = rule.negative + $negative, rule.changedIn = $version

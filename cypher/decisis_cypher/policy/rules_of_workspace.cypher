// The rules of a workspace in any state, by name: all of them, or those named.
// params: tenant, workspace, names
CYPHER 25
MATCH (rule:Rule {tenant: $tenant, workspace: $workspace})
USING INDEX rule:Rule(tenant, workspace, name)
WHERE rule.name IS NOT NULL AND ($names IS NULL OR rule.name IN $names)
WITH rule ORDER BY rule.name
RETURN collect(rule {
  .*, createdAt: toString(rule.createdAt), recordedAt: toString(rule.recordedAt), updatedAt: toString(rule.updatedAt)
}) AS rules

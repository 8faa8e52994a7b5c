// A rule's name in its workspace, the selections of a run, and those of a rule in order of time.
// params:
CYPHER 25
CREATE CONSTRAINT decisis_rule_name IF NOT EXISTS
FOR (rule:Rule) REQUIRE (rule.tenant, rule.workspace, rule.name) IS UNIQUE;

CYPHER 25
CREATE INDEX decisis_selection_run IF NOT EXISTS
FOR (selection:Selection) ON (selection.tenant, selection.workspace, selection.runId, selection.createdAt, selection.id);

CYPHER 25
CREATE INDEX decisis_rule_selections IF NOT EXISTS
FOR ()-[edge:INFORMED]-() ON (edge.rule, edge.createdAt);

// How many votes of each result the selections of a run have.
// params: tenant, workspace, run
CYPHER 25
MATCH (selection:Selection {tenant: $tenant, workspace: $workspace, runId: $run})
USING INDEX selection:Selection(tenant, workspace, runId, createdAt, id)
WHERE selection.createdAt IS NOT NULL AND selection.id IS NOT NULL
MATCH (selection)-[:LEADS_TO]->(vote:Outcome)
WHERE vote.feedbackOn = selection.id
RETURN vote.result AS result, count(*) AS count

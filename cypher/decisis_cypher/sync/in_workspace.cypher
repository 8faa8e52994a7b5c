// The decisions of a workspace that have a record, and with `accepted` also those that are due one.
// A proposal is not until the team has ruled on it. Nor is a decision about a subject, since git cannot erase it.
// params: tenant, workspace, accepted
CYPHER 25
MATCH (node:Node {tenant: $tenant, workspace: $workspace, kind: 'DECISION'})
USING INDEX node:Node(tenant, workspace, kind, createdAt, id)
WHERE node.createdAt IS NOT NULL AND node.id IS NOT NULL
LET isDue = coalesce(node.statusBefore, node.status) <> 'PROPOSED' AND NOT coalesce(node.isWithdrawn, false) AND node.subjects IS NULL
FILTER node.recordState IS NOT NULL OR $accepted AND isDue
RETURN node {.id, .label, .status, .recordCollection, .recordName, .recordNumber, .recordFile, .recordState, .recordAbsence} AS node

// What decides whether a proposer may change each of these nodes.
// `isHeld` says that an option or an action is part of something that is not the proposer's, or is no longer a proposal.
// What merely leads to it or informed it does not hold it.
// `isDecided` says that it was an action of a proposal that has been decided on since.
// `wasProposed` says that its latest revision took it from PROPOSED to REJECTED.
// params: tenant, ids, proposer, now
CYPHER 25
UNWIND $ids AS id
MATCH (node:Node {tenant: $tenant, id: id})
LET isPart = node.proposer = $proposer AND node.kind IN ['OPTION', 'ACTION']
RETURN node {.id, .kind, .status, .proposer, .noteType, .statedAt} AS node,
       EXISTS {
         FILTER isPart
         MATCH (node)-[edge:!UNLINKED]-(other:Node)
         WHERE NOT (endNode(edge) = node AND type(edge) IN ['LEADS_TO', 'INFORMED'])
           AND (coalesce(other.proposer <> $proposer, true) OR other.kind IN ['DECISION', 'GOAL'] AND other.status <> 'PROPOSED')
       } AS isHeld,
       EXISTS {
         FILTER node.status = 'REJECTED'
         MATCH (past:DecisisRevision {tenant: $tenant, id: id, revision: node.revision - 1}) WHERE past.status = 'PROPOSED'
       } AS wasProposed,
       EXISTS {
         FILTER isPart
         MATCH (node)<-[edge:LEADS_TO|UNLINKED]-(decision:Decision)
         WHERE decision.status <> 'PROPOSED' AND (edge.removedAt IS NULL OR edge.removedAt = $now)
         FILTER edge.recordedAt <= decision.resolvedAt OR EXISTS {
           MATCH (past:DecisisRevision {tenant: $tenant, id: decision.id})
           WHERE past.revision IS NOT NULL AND past.status = 'PROPOSED' AND past.updatedAt >= edge.recordedAt
         }
       } AS isDecided

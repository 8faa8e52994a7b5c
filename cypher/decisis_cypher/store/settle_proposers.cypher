// Clauses that take a `node`, and give what a release stored of it the marks that a write gives now: a withdrawal is
// told from a rejection, and the outcome is the one that counts. They may run again as more of its history arrives.
// A release's withdrawal is a plain change from PROPOSED to REJECTED by the proposer's key. Callers without a key of their
// own share one, so there the author must not differ either.
// params:
CYPHER 25
CALL (node) {
  FILTER node.proposer IS NOT NULL AND node.kind IN ['DECISION', 'GOAL']
  LET states = [node] + COLLECT {
    MATCH (past:DecisisRevision {tenant: node.tenant, id: node.id}) WHERE past.revision IS NOT NULL RETURN past
  }
  UNWIND states AS state
  FILTER coalesce(state.statusBefore, state.status) = 'REJECTED' AND state.isWithdrawn IS NULL AND state.resolution IS NULL
  LET before = head(COLLECT {
    UNWIND states AS one
    FILTER one.revision < state.revision AND coalesce(one.statusBefore, one.status) <> 'REJECTED'
    RETURN one ORDER BY one.revision DESC
  })
  LET first = head([one IN states WHERE one.revision = before.revision + 1])
  FILTER before.status = 'PROPOSED' AND first.resolution IS NULL AND coalesce(first.keyId, 'keyless') = node.proposer
    AND (NOT node.proposer IN ['keyless', 'owner'] OR coalesce(first.updatedBy = node.author, true))
  SET state.isWithdrawn = true
}
CALL (node) {
  FILTER node:Decision AND EXISTS {
    (node)-[:LEADS_TO]->(one:Outcome) WHERE one.proposer IS NOT NULL OR one.statedAt IS NOT NULL
  }
  // include: graph/counted_outcome
  LET byProposer = CASE WHEN counted.proposer IS NOT NULL AND counted.result IN ['SUCCESSFUL', 'PARTIAL', 'FAILED'] THEN true END
  FILTER counted.result <> node.outcome OR (byProposer IS NULL) <> (node.outcomeByProposer IS NULL)
  SET node.outcome = counted.result, node.outcomeByProposer = byProposer, node.unindexedSince = datetime.realtime('Z')
}

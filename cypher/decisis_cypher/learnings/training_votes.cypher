// The time of the tenant's latest vote and, unless that is `knownAt`, the features and verdicts of the latest ones.
// An author counts once for each subject.
// params: tenant, knownAt, limit
CYPHER 25
LET latestAt = head(COLLECT {
  MATCH (vote:DecisisVote {tenant: $tenant})
  USING INDEX vote:DecisisVote(tenant, recordedAt)
  WHERE vote.recordedAt IS NOT NULL
  RETURN toString(vote.recordedAt) ORDER BY vote.tenant DESC, vote.recordedAt DESC LIMIT 1
})
RETURN latestAt, COLLECT {
  FILTER latestAt <> coalesce($knownAt, '')
  CALL () {
    MATCH (vote:DecisisVote {tenant: $tenant})
    USING INDEX vote:DecisisVote(tenant, recordedAt)
    WHERE vote.recordedAt IS NOT NULL
    RETURN vote ORDER BY vote.tenant DESC, vote.recordedAt DESC LIMIT $limit
  }
  WITH vote ORDER BY vote.createdAt DESC, vote.recordedAt DESC
  WITH vote.author AS author, vote.subject AS subject, head(collect(vote)) AS latest
  FILTER latest.features IS NOT NULL
  RETURN [latest.features, latest.useful]
} AS votes

// Waits for every other change to a workspace's rules, and raises their version.
// params: tenant, guard, epoch, startsOver
CYPHER 25
MERGE (guard:DecisisGuard {tenant: $tenant, name: $guard})
SET guard.lock = true
REMOVE guard.lock
SET guard.version = coalesce(guard.version, 0) + 1,
    guard.epoch = CASE WHEN $startsOver OR guard.epoch IS NULL THEN $epoch ELSE guard.epoch END
RETURN guard.version AS version

// The transactions that this user has open on this database.
// params:
CYPHER 25
SHOW TRANSACTIONS YIELD transactionId AS id
RETURN id

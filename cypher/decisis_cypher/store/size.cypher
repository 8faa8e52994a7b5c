// How many nodes and edges all tenants have together. Neo4j keeps both counts, and so reads none of them.
// params:
CYPHER 25
CALL () { MATCH (node) RETURN count(node) AS nodes }
CALL () { MATCH ()-[edge]->() RETURN count(edge) AS edges }
RETURN nodes + edges AS size

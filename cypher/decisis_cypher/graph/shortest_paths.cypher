// Up to `first` paths of the least length between two different nodes. An unknown id gives null for its end.
// params: tenant, source, target, via, directed, first
CYPHER 25
OPTIONAL MATCH (source:Node {tenant: $tenant, id: $source})
OPTIONAL MATCH (target:Node {tenant: $tenant, id: $target})
CALL (source, target) {
  CALL (source, target) {
    WHEN $directed THEN
      MATCH path = allShortestPaths((source)-[*]->(target))
      WHERE all(edge IN relationships(path) WHERE type(edge) IN $via)
      RETURN path
    ELSE
      MATCH path = allShortestPaths((source)-[*]-(target))
      WHERE all(edge IN relationships(path) WHERE type(edge) IN $via)
      RETURN path
  }
  WITH path LIMIT $first
  RETURN collect(path) AS paths
}
RETURN source.id AS source, target.id AS target,
       COLLECT {
         UNWIND paths AS path UNWIND nodes(path) AS node
         WITH DISTINCT node WHERE node:Node AND node.tenant = $tenant
         RETURN node {
           .*, createdAt: toString(node.createdAt), recordedAt: toString(node.recordedAt), updatedAt: toString(node.updatedAt)
         }
       } AS nodes,
       [path IN paths | {
         ids: [node IN nodes(path) | node.id],
         edges: [edge IN relationships(path) | edge {
           source: startNode(edge).id, target: endNode(edge).id, type: type(edge), .metadata, .createdAt
         }]
       }] AS paths

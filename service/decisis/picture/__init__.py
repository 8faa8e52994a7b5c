"""The picture of a node's lineage, for the explorer and for `decisis show`. It is a client of GraphQL."""

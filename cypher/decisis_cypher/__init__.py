"""Every Cypher statement that Decisis runs, one to a file."""

"""Talks to the service over GraphQL. It imports nothing of the service, and so starts at once."""

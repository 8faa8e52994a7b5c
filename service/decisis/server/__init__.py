"""Puts the service together, and starts and stops its parts in order."""

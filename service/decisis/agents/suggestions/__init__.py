"""Finds a repository's likely decisions by their wording. Only a reader can tell the real ones, so none is stored."""

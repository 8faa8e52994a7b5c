"""Keeps decisions and the records in files in step: matches them, merges them, and says how they differ."""

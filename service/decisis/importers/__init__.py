"""Reads decisions from files, and sends them to the service."""

"""Keeps tokens, private keys, passwords and card numbers out of the store."""

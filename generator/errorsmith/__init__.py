"""Turns one catalog of error codes into server code, client types, a schema and docs."""

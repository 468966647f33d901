"""Reads a request, searches, reads and groups, for every workflow."""

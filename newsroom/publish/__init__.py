"""Formats, files and delivery."""

"""Wires runs together. The command line, the web page and Python callers all come through here."""

"""Writes, checks, mends and falls back; assembles and translates. Once, for every workflow."""

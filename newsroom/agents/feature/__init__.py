"""A long read, made by nested teams under a chief."""

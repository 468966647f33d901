"""Which sentences matter: selection, excerpts, headlines, conflicts and answers."""

"""Which articles matter: relevance, reprints, grouping, ranking and novelty."""

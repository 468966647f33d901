"""Search, fetch and extract: from an address or a query to articles."""

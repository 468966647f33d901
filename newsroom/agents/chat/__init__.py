"""A conversation with the newsroom: desks that hand the reader to one another, with no supervisor."""

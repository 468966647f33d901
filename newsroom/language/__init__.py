"""Words, sentences, names, figures, dates and text search: one of each, with word lists as data."""

"""From articles to stories and passages, and the check of sentences against them."""

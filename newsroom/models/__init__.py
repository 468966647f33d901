"""Model providers, prompts and the cleaning of replies."""

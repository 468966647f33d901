"""One question, answered from passages."""

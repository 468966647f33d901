"""The web page: a thin face on the same runs as the command line."""

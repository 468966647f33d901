"""The command line: arguments, the live display and exit codes."""

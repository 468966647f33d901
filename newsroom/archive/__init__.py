"""What is kept in SQLite: editions, runs, memory and the page cache."""

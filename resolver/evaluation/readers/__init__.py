"""One parser a question format. Each takes the file's text and its name, and returns items."""

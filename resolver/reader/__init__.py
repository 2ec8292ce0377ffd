"""A masked language model that reads a text and scores each candidate in the pronoun's place."""

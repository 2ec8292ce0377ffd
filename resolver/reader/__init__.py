"""The encoders, their runtime, and the head that scores each candidate in a pronoun's place."""

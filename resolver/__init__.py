"""An offline English pronoun resolver that shows the sentences it reasoned from."""

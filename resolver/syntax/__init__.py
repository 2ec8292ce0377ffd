"""From a parse to mentions, roles, agreement and binding."""

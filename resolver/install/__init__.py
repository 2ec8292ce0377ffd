"""Install what the resolver needs beyond its own package, and check that it is there."""

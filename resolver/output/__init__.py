"""What callers get: results, explanations and edits."""

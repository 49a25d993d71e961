"""The page The field."""

"""What can be computed from a fit, without training again."""

"""The switch that trains with sentence vectors, and the search that they allow."""

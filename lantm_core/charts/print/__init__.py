"""Figures for a journal's page. Every length here is in points."""

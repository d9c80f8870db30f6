"""The Ranked genes page."""

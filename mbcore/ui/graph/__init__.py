"""The Causal graph page."""

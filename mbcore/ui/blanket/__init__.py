"""The Markov blanket page."""

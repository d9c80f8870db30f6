"""The Panel view of the Markov blanket page."""

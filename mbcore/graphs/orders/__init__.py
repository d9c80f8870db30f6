"""The default graph search: the best-scoring order of the variables, each with its best earlier parents."""

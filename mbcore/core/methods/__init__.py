"""Every method, declared once for the pages, the command line and the experiments.

Nothing here imports NumPy, so reading a declaration costs nothing.
"""

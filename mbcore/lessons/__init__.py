"""The small models and the figures of the Learn page."""

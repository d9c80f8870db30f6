"""The dashboard: a folder a page, and the frame, widgets and runtime that they share."""

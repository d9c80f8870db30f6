"""One gene at a time: how each relates to the target."""

"""The card that opens on a click: a gene's data and ranks, or the reason for a link."""

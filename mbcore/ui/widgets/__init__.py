"""The controls, charts, tables and downloads that the pages share."""

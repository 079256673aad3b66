"""The report, the explorer and its JSON API."""

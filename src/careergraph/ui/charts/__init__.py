"""Altair charts, shared by notebooks, image files, the report and the explorer."""

"""Views of the tables that queries return."""

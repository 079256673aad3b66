"""Roles that only the rows can settle, judged on a sample of whole people."""

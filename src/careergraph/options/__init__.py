"""All that a user can choose or ask, each declared once. Nothing here loads a heavy library."""

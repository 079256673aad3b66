"""The rules that turn rows into spells, and spells into tallies."""

"""The memo: `stories.py` and `changes.py` find what to tell, and `sentences.py` and `totals.py` word it."""

"""Summaries of a whole scope: flows, forecasts and comparisons. Publishing stores them, as it holds no spells."""

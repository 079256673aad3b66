"""The papers' experiments and the backtest."""

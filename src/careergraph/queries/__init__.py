"""Questions put to a model. Each returns a DataFrame."""

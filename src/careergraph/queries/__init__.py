"""Questions put to a model. Each returns a DataFrame that has passed the disclosure floor."""

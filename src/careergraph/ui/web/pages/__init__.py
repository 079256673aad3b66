"""The explorer's pages. Each function takes a visit, and gives what its template shows."""

"""Charts, the report and the explorer: thin views over the tables that queries return."""

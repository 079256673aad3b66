"""Turns files and data frames into Parquet parts that an engine can scan."""

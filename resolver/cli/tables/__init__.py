"""CSV, TSV and Parquet, in and out."""

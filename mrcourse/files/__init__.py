"""Read the CSV and Parquet files that users bring. Nothing here imports pandas."""

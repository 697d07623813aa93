"""Prints the type that each reader gives the column v of each folder, as JSON, once it has read the value."""

import json
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow.dataset as ds


def with_duckdb(folder):
    return duckdb.sql(f"SELECT typeof(v), v::VARCHAR FROM '{folder}/**/*.parquet'").fetchone()[0]


def with_pandas(folder):
    column = pd.read_parquet(folder)["v"]
    return type(column[0]).__name__ if column.dtype == object else column.dtype


READERS = {
    "Polars": lambda folder: pl.scan_parquet(folder, hive_partitioning=True).collect()["v"].dtype.base_type(),
    "pyarrow": lambda folder: str(ds.dataset(folder, partitioning="hive").to_table()["v"].type).split("<")[0],
    "pandas": with_pandas,
    "DuckDB": lambda folder: with_duckdb(folder).replace(" WITH TIME ZONE", "TZ").split("('")[0],
}

for folder in sys.argv[1:]:
    for reader, read in READERS.items():
        print(json.dumps({"reader": reader, "folder": folder, "type": str(read(folder))}))

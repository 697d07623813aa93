"""Prints the columns id and p of each folder as JSON, once for each reader, opened as the docs say."""

import json
import sys

import duckdb
import pandas as pd
import polars as pl
import pyarrow.dataset as ds


def with_duckdb(folder):
    query = f"SELECT id, p FROM read_parquet('{folder}/**/*.parquet', hive_partitioning = true)"
    return duckdb.sql(query).fetchall()


def with_pandas(folder):
    frame = pd.read_parquet(folder, dtype_backend="pyarrow")
    return [(key, None if pd.isna(value) else value) for key, value in zip(frame["id"], frame["p"])]


def with_polars(source):
    return pl.scan_parquet(source, hive_partitioning=True).select("id", "p").collect().rows()


def with_pyarrow(folder):
    return [(row["id"], row["p"]) for row in ds.dataset(folder, partitioning="hive").to_table().to_pylist()]


READERS = {
    "polars": with_polars,
    "polars glob": lambda folder: with_polars(f"{folder}/**/*.parquet"),
    "pyarrow": with_pyarrow,
    "pandas": with_pandas,
    "duckdb": with_duckdb,
}

for folder in sys.argv[1:]:
    for reader, read in READERS.items():
        rows = [{"id": key, "p": value} for key, value in read(folder)]
        print(json.dumps({"reader": reader, "folder": folder, "rows": rows}, default=str))

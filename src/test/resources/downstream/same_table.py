"""Prints, for each Python reader, whether it reads the same table from two files."""

import json
import sys

import duckdb
import pandas
import polars
import pyarrow.parquet

READERS = {
    "polars": polars.read_parquet,
    "pyarrow": pyarrow.parquet.read_table,
    "pandas": lambda file: pandas.read_parquet(file, dtype_backend="pyarrow"),
    "duckdb": lambda file: duckdb.read_parquet(file).pl(),
}

for reader, read in READERS.items():
    print(json.dumps({"reader": reader, "same": read(sys.argv[1]).equals(read(sys.argv[2]))}))

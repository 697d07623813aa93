"""Writes an Arrow table as Parquet with pyarrow, Polars or DuckDB. Options go by each writer's own names."""

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

# One thread keeps DuckDB's row groups the same from run to run.
connection = duckdb.connect(config={"threads": 1})


def table_of(columns, rows):
    """Takes each column's name and its SQL over the row number i."""
    select = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
    return connection.sql(f"SELECT {select} FROM range({rows}) r(i)").to_arrow_table()


def noise(key, length):
    """SQL for text that depends on the key and hardly compresses."""
    parts = [f"to_base64(unhex(sha256(concat({key}, '/{part}'))))[:42]" for part in range(-(-length // 42))]
    return f"({' || '.join(parts)})[:{length}]"


def field_of(name, array):
    return pa.field(name, array.type, nullable=array.null_count > 0)


def with_required_children(array):
    """Declares NOT NULL whatever is null only where its parent is."""
    mask = array.is_null() if array.null_count else None
    if pa.types.is_struct(array.type):
        # Arrow wants a value even below a null, so the row before lends its own.
        lenders = np.maximum(np.cumsum(array.is_valid().to_numpy(zero_copy_only=False)) - 1, 0)
        children = [with_required_children(child) for child in array.drop_null().take(lenders).flatten()]
        fields = [field_of(field.name, child) for field, child in zip(array.type, children)]
        return pa.StructArray.from_arrays(children, fields=fields, mask=mask)
    if pa.types.is_list(array.type):
        values = with_required_children(array.values)
        return pa.ListArray.from_arrays(array.offsets, values, pa.list_(field_of("element", values)), mask=mask)
    return array


def with_required_columns(table):
    arrays = [with_required_children(column.combine_chunks()) for column in table.columns]
    return pa.table(arrays, schema=pa.schema(map(field_of, table.column_names, arrays)))


def with_nullability(field, model):
    """The field as Polars types it, required as the model is. Polars refuses that within an optional struct."""
    if pa.types.is_struct(field.type) and not model.nullable:
        field = field.with_type(pa.struct(map(with_nullability, field.type, model.type)))
    elif pa.types.is_large_list(field.type):
        field = field.with_type(pa.large_list(with_nullability(field.type.value_field, model.type.value_field)))
    return field.with_nullable(model.nullable)


def write_polars(table, path, group_rows, options):
    frame = pl.from_arrow(table)
    if not all(field.nullable for field in table.schema):
        own = frame.head(0).to_arrow(compat_level=pl.CompatLevel.newest()).schema
        options = {**options, "arrow_schema": pa.schema(map(with_nullability, own, table.schema))}
    frame.write_parquet(path, row_group_size=group_rows, **options)


def write_duckdb(table, path, group_rows, options):
    settings = "".join(f", {name} {value}" for name, value in options.items())
    connection.register("source", table)
    connection.execute(f"COPY source TO '{path}' (FORMAT parquet, ROW_GROUP_SIZE {group_rows}{settings})")


def write_pyarrow(table, path, group_rows, options):
    pq.write_table(table, path, row_group_size=group_rows, **options)


WRITERS = {"pyarrow": write_pyarrow, "polars": write_polars, "duckdb": write_duckdb}

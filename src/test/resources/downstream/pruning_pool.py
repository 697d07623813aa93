"""Writes the files of the random cases into a folder, and prints as JSON what each one is."""

import json
import random
import sys
from pathlib import Path

import pyarrow as pa
from pruning_columns import ROWS, core, nested, scalars, texts
from pruning_writers import WRITERS, table_of, with_required_columns

SMALL_PAGES = {"data_page_size": 4096, "write_batch_size": 64, "max_rows_per_page": 450}
LARGER_PAGES = {"data_page_size": 40000, "write_batch_size": 100, "max_rows_per_page": 700}
INDEX = {"write_page_index": True}
V2 = {"data_page_version": "2.0"}
PLAIN = {"use_dictionary": False}
FALLBACK = {"dictionary_pagesize_limit": 6000}
BLOOM = {"bloom_filter_options": True}
# Not a writer's option: the test cuts these files' pages anew.
SPLIT_ROWS = {"split_rows": True}
LARGE_DICTIONARY = {"dictionary_size_limit": 20000}

# Writer, codec, rows in a group, whether columns without nulls are required, and the writer's options.
VARIANTS = [
    ("pyarrow", "snappy", 4096, False, SMALL_PAGES | INDEX | FALLBACK),
    ("pyarrow", "zstd", 5000, True, SMALL_PAGES | INDEX | PLAIN | BLOOM),
    ("pyarrow", "none", 10240, True, LARGER_PAGES | INDEX | V2 | FALLBACK),
    ("pyarrow", "lz4", 6144, False, SMALL_PAGES | INDEX | V2 | PLAIN | {"store_decimal_as_integer": True}),
    ("pyarrow", "gzip", 4096, True, LARGER_PAGES | INDEX | FALLBACK | BLOOM),
    ("pyarrow", "snappy", 2048, True, SMALL_PAGES | INDEX | V2),
    ("pyarrow", "zstd", 10240, True, LARGER_PAGES | INDEX | FALLBACK | {"write_page_checksum": True}),
    ("pyarrow", "snappy", 5000, True, SMALL_PAGES | FALLBACK),
    ("pyarrow", "none", 10240, False, LARGER_PAGES | PLAIN | BLOOM),
    ("pyarrow", "lz4", 6144, True, LARGER_PAGES | FALLBACK | {"use_compliant_nested_type": False}),
    ("pyarrow", "zstd", 10240, True, LARGER_PAGES | V2 | PLAIN),
    ("pyarrow", "snappy", 6144, False, LARGER_PAGES | V2 | FALLBACK | BLOOM),
    ("pyarrow", "gzip", 5000, True, SMALL_PAGES | V2 | FALLBACK),
    ("pyarrow", "snappy", 6144, True, LARGER_PAGES | INDEX | PLAIN | {"write_statistics": False}),
    ("pyarrow", "none", 10240, False, LARGER_PAGES | PLAIN | SPLIT_ROWS),
    ("pyarrow", "none", 5000, True, SMALL_PAGES | PLAIN | SPLIT_ROWS),
    ("pyarrow", "snappy", 10240, False, {}),
    ("pyarrow", "snappy", 10240, True, INDEX | PLAIN),
    ("pyarrow", "zstd", 10240, False, {"data_page_size": 200_000} | PLAIN),
    ("polars", "snappy", 10240, False, {}),
    ("polars", "zstd", 4096, False, {"data_page_size": 4096}),
    ("polars", "snappy", 10240, True, {"data_page_size": 30000}),
    ("polars", "lz4", 5000, True, {"data_page_size": 2048}),
    ("polars", "uncompressed", 6144, False, {"data_page_size": 8192}),
    ("polars", "gzip", 6144, False, {"data_page_size": 16384, "statistics": False}),
    ("duckdb", "snappy", 4096, False, {}),
    ("duckdb", "zstd", 2048, False, LARGE_DICTIONARY),
    ("duckdb", "lz4", 6144, False, {"parquet_version": "V2"}),
    ("duckdb", "uncompressed", 4096, False, LARGE_DICTIONARY | {"write_bloom_filter": False}),
    ("duckdb", "gzip", 4096, False, {"dictionary_size_limit": 0}),
]

MAPS = ["m", "m_struct", "m_list"]


def light_table():
    table = table_of(core() | scalars() | texts([]) | nested([]), ROWS)
    table = replaced(table, "fixed", table["fixed"].cast(pa.binary(4)))
    return replaced(table, "uid", table["uid"].cast(pa.binary(16)).cast(pa.uuid()))


def replaced(table, name, column):
    return table.set_column(table.column_names.index(name), name, column)


def leaves(name, arrow_type):
    """The Parquet paths of the columns that can have a Bloom filter."""
    if pa.types.is_struct(arrow_type):
        return [leaf for field in arrow_type for leaf in leaves(f"{name}.{field.name}", field.type)]
    if pa.types.is_list(arrow_type):
        return leaves(f"{name}.list.element", arrow_type.value_type)
    return [] if pa.types.is_boolean(arrow_type) or pa.types.is_map(arrow_type) else [name]


def main(folder):
    light = light_table()
    text_names, nested_names = list(texts([])), list(nested([]))
    every = text_names + nested_names
    heavy = table_of(texts(every) | nested(every), ROWS)
    for number, (writer, codec, group_rows, required, options) in enumerate(VARIANTS):
        # Polars has no maps.
        usable = [name for name in nested_names if writer != "polars" or name not in MAPS]
        large = [text_names[number % len(text_names)]] + [usable[(number * 3 + k) % len(usable)] for k in range(3)]
        choice = random.Random(number)
        names = [*core(), *text_names, *choice.sample(list(scalars()), 22), *usable]
        choice.shuffle(names)
        table = pa.table({name: (heavy if name in large else light)[name] for name in names})
        if required:
            table = with_required_columns(table)
        variant = f"{writer}, {codec}, groups of {group_rows}, required={required}, {options}"
        options = options | {"compression": codec}
        split_rows = options.pop("split_rows", False)
        if "bloom_filter_options" in options:
            paths = [leaf for field in table.schema for leaf in leaves(field.name, field.type)]
            options["bloom_filter_options"] = {path: {"ndv": group_rows, "fpp": 0.01} for path in paths}
        path = folder / f"pool-{number}.parquet"
        WRITERS[writer](table, path, group_rows, options)
        facts = {"variant": variant, "groupRows": group_rows, "large": large, "splitRows": split_rows}
        print(json.dumps({"path": str(path)} | facts))


main(Path(sys.argv[1]))

"""Writes DESIGN.WRITER.parquet into a folder: files of four row groups, in each of which one proof saves bytes."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

from pruning_writers import WRITERS, noise, table_of, with_required_columns

GROUPS = 4
TEXT_ROWS = 16384

PAD = noise("i", 168)
PADS = "list_transform(range(i % 5), lambda j: " + noise("i, '.', j", 84) + ")"
ITEMS = f"list_transform({PADS}, lambda pad, j: {{'id': (i + j)::INT, 'pad': pad}})"
MAP = f"map_from_entries(list_transform({PADS}, lambda pad, j: ('k' || j, pad)))"
# A letter for each row group.
LETTER = f"chr((97 + i // {TEXT_ROWS})::INT)"

# No dictionaries, Bloom filters or page indexes, as far as a writer allows. Polars always writes a page index.
DEFAULTS = {
    "pyarrow": {"compression": "snappy", "use_dictionary": False, "data_page_size": 32768, "write_batch_size": 64},
    "polars": {"compression": "snappy", "data_page_size": 32768},
    "duckdb": {"compression": "snappy", "dictionary_size_limit": 0},
}
ALL = {"pyarrow": {}, "polars": {}, "duckdb": {}}
# DuckDB writes a chunk of this size as one page.
INDEXED = {"pyarrow": {"write_page_index": True}, "polars": {}}
# Smaller ones cost less to read through than to ask for one by one.
LARGE_PAGES = {"data_page_size": 200_000}
ONE_PAGE = {"data_page_size": 10_000_000}


@dataclass
class Design:
    columns: dict
    writers: dict = field(default_factory=ALL.copy)
    group_rows: int = TEXT_ROWS
    required: bool = False


def state(wanted):
    """Every page of the column has values on both sides of 'x'."""
    return f"CASE WHEN {wanted} THEN 'x' WHEN i % 2 = 0 THEN 'w' ELSE 'y' END"


def numbers(element):
    """Lists of numbers that hardly compress, in a range of its own for each row group, and one 5."""
    number = f"CASE WHEN i = 99 AND j = 0 THEN 5 ELSE (i // {TEXT_ROWS} << 60) + (hash(i, j) >> 4)::BIGINT END"
    return f"list_transform(range(20), lambda j: {element.replace('@', number)})"


DESIGNS = {
    "floats": Design({"x": "i + hash(i) / 2e19"}, group_rows=20 * TEXT_ROWS),
    "few-nulls": Design({"s": f"CASE WHEN i NOT BETWEEN 100 AND 109 THEN {PAD} END"}),
    # A double gets no dictionary from Polars, and so a true null count.
    "mostly-null": Design({"id": "i::INT", "rare": f"CASE WHEN i < {TEXT_ROWS} THEN 1::DOUBLE END", "pad": PAD}),
    # No proof: two pages to a chunk make Polars count every row as null.
    "false-null-counts": Design(
        {"half": "CASE WHEN i % 2 = 0 THEN i % 100 END::INT", "pad": PAD}, {"polars": {"data_page_size": 60000}}
    ),
    "wrongly-joined": Design(
        {
            "unsigned": "(2147399000 + i * 10)::UINTEGER",
            "wide": "(i - 10000)::DECIMAL(30, 2)",
            "x": "CASE WHEN i = 1 THEN 'nan'::DOUBLE ELSE 10000.5 - i END",
        },
        {"polars": {}},
    ),
    "prefixes": Design({"s": f"{LETTER} || {PAD}"}),
    "sorted-in-groups": Design({"s": f"printf('%05d', i % {TEXT_ROWS}) || {PAD}"}, INDEXED),
    # DuckDB gives a Bloom filter only to a dictionary. This one is nearly the whole chunk, so reading it saves nothing.
    "bloom": Design(
        {"s": f"CASE WHEN i = 99 THEN 'Needle' ELSE {PAD} END"},
        {
            "pyarrow": {"bloom_filter_options": {"s": {"ndv": TEXT_ROWS, "fpp": 0.001}}},
            "duckdb": {
                "dictionary_size_limit": 2 * TEXT_ROWS,
                "string_dictionary_page_size_limit": 10_000_000,
                "bloom_filter_false_positive_ratio": 0.001,
            },
        },
    ),
    "dictionary": Design(
        {"s": "CASE WHEN i = 99 THEN '5 needles' ELSE (hash(i) % 4000)::VARCHAR END"},
        {
            "pyarrow": {"use_dictionary": True},
            "duckdb": {"dictionary_size_limit": 10_000, "write_bloom_filter": False},
        },
        group_rows=90 * TEXT_ROWS,
    ),
    "number-lists": Design({"xs": numbers("@")}),
    "id-lists": Design({"xs": numbers("{'id': @}")}),
    "text-lists": Design(
        {"tags": f"CASE WHEN i = 99 THEN ['aNeedle'] ELSE list_transform({PADS}, lambda pad: {LETTER} || pad) END"}
    ),
    "narrow-and-wide": Design({"a": "i::INT", "b": "(i % 100)::INT", "pad": PAD}),
    "two-sorted": Design({"a": f"{LETTER} || {noise('i', 84)}", "b": f"{LETTER} || {noise('-i', 84)}"}),
    "state-in-one-group": Design({"state": state("i < 50"), "long_text": PAD}),
    "state-in-each-group": Design({"state": state(f"i % {TEXT_ROWS} < 50"), "long_text": PAD}, INDEXED),
    "required": Design({"id": "i::INT", "v": PAD}, INDEXED, required=True),
    "lists": Design({"id": "i::INT", "v": PADS}, INDEXED),
    "required-lists": Design({"id": "i::INT", "v": PADS}, INDEXED, required=True),
    "structs-in-lists": Design({"id": "i::INT", "v": ITEMS}, ALL | INDEXED),
    "maps": Design({"id": "i::INT", "v": MAP}, {"pyarrow": INDEXED["pyarrow"]}),
    "one-page": Design({"id": "i::INT", "v": PAD}, {"pyarrow": ONE_PAGE, "polars": ONE_PAGE, "duckdb": {}}),
    "one-dictionary": Design(
        {"id": "i::INT", "v": PAD},
        {
            "pyarrow": {"use_dictionary": True, "dictionary_pagesize_limit": 10_000_000},
            "duckdb": {"dictionary_size_limit": 2 * TEXT_ROWS, "string_dictionary_page_size_limit": 10_000_000},
        },
    ),
    "v1-lists": Design({"id": "i::INT", "v": PADS}, {"pyarrow": LARGE_PAGES}),
    "v1-lists-zstd": Design(
        {"id": "i::INT", "v": PADS}, {"pyarrow": {"compression": "zstd", "data_page_size": 400_000}}
    ),
    "v1-lists-brotli": Design({"id": "i::INT", "v": PADS}, {"pyarrow": LARGE_PAGES | {"compression": "brotli"}}),
    "v1-lists-in-lists": Design({"id": "i::INT", "v": f"[{PADS}, [], NULL]"}, {"pyarrow": LARGE_PAGES}),
    "v1-maps": Design({"id": "i::INT", "v": MAP}, {"pyarrow": LARGE_PAGES}),
    # The test cuts this file's pages anew.
    "split-rows": Design(
        {"id": "i::INT", "v": "list_transform(range(i % 5), lambda j: repeat(md5(i || '.' || j), 25))"},
        {"pyarrow": {"compression": "none"}},
    ),
    "v2-lists": Design({"id": "i::INT", "v": PADS}, {"pyarrow": {"data_page_version": "2.0"}}),
}

for name, design in DESIGNS.items():
    table = table_of(design.columns, GROUPS * design.group_rows)
    if design.required:
        table = with_required_columns(table)
    for writer, options in design.writers.items():
        path = Path(sys.argv[1]) / f"{name}.{writer}.parquet"
        WRITERS[writer](table, path, design.group_rows, DEFAULTS[writer] | options)

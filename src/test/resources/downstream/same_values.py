"""Takes pairs of a source file and a Parquet output, and prints as JSON which columns pyarrow reads differently."""

import json
import math
import sys

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq


def read_source(path, output):
    if ".csv" not in path:
        return pq.read_table(path)
    options = pa.csv.ConvertOptions(column_types=output.schema, strings_can_be_null=True, null_values=[""])
    return pa.csv.read_csv(path, convert_options=options)


def plain(value):
    """A value that equals itself, NaN too."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


def values(column):
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("ns", column.type.tz)).cast(pa.int64())
    return plain(column.to_pylist())


for source_path, output_path in zip(sys.argv[1::2], sys.argv[2::2]):
    output = pq.read_table(output_path)
    source = read_source(source_path, output)
    different = [
        name
        for name in dict.fromkeys(source.column_names + output.column_names)
        if name not in source.column_names
        or name not in output.column_names
        or values(source[name]) != values(output[name])
    ]
    print(json.dumps({"file": source_path, "different": different}))

"""Holds pulls of an area against shapely: within.py SOURCE AREA OUTPUT [SOURCE AREA OUTPUT ...]"""

import json
import sys
from pathlib import Path

import geopandas
import pyarrow.parquet as pq
import shapely

arguments = iter(sys.argv[1:])
for source, area, output in zip(arguments, arguments, arguments):
    table = pq.read_table(source, columns=["id", "geometry"])
    shapes = shapely.from_wkb(table["geometry"].to_pylist())
    parts = shapely.get_parts(shapely.from_geojson(Path(area).read_text()))
    touched = set(shapely.STRtree(parts).query(shapes, predicate="intersects")[0])
    expected = sorted((table["id"][i].as_py(), shapes[i].wkb_hex) for i in touched)
    pulled = geopandas.read_parquet(output)
    found = sorted(zip(pulled["id"], (shape.wkb_hex for shape in pulled.geometry)))
    crossing = sum(not any(part.covers(shapes[i]) for part in parts) for i in touched)
    report = {"same": found == expected, "rows": len(found), "of": len(shapes), "crossing": crossing}
    print(json.dumps(report | {"crs": pulled.crs.to_string()}))

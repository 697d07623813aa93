#!/bin/sh
# Pulls Tennessee's parks from the demo by city, and counts the visits twice. Needs Polars.
set -eu

winnow fetch --quiet --dataset demo --from 2024-01-01 --to 2024-03-31 \
  --select local_timestamp,location_name,state,city,naics_code \
  --where "state = 'tennessee' AND naics_code = 712190" --partition-by city --out visits
ls visits

winnow query visits "SELECT city, count(*) AS visits FROM data GROUP BY city ORDER BY city"

python - <<'PYTHON'
import polars as pl

visits = pl.scan_parquet("visits", hive_partitioning=True)
print(visits.group_by("city").len().sort("city").collect().rows())
PYTHON

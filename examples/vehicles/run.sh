#!/bin/sh
# Loads a CSV with declared types into a DuckDB table, ranks its rows, and partitions a count.
set -eu
here=$(dirname "$0")

winnow query --quiet "$here/vehicles.csv" "FROM data" --out garage.duckdb:vehicles \
  --types "Postal Code=VARCHAR,Model Year=SMALLINT,Electric Range=INTEGER"
cars=garage.duckdb:vehicles

winnow query $cars "SELECT City, count(*) AS cars FROM data GROUP BY City ORDER BY cars DESC, City"
winnow query $cars "SELECT Make, Model, count(*) AS cars FROM data GROUP BY ALL ORDER BY cars DESC, Model LIMIT 3"
winnow query $cars '
  SELECT "Postal Code", Model, count(*) AS cars FROM data GROUP BY 1, 2
  QUALIFY row_number() OVER (PARTITION BY "Postal Code" ORDER BY cars DESC, Model) = 1 ORDER BY 1'

winnow query --quiet $cars 'SELECT "Model Year" AS model_year, count(*) AS cars FROM data GROUP BY 1' \
  --out by-year --partition-by model_year
ls by-year
winnow query by-year "FROM data ORDER BY model_year"

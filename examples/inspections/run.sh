#!/bin/sh
# From a CSV with spaces in its column names: keep some, rename one, drop bad rows, and export.
set -eu
here=$(dirname "$0")

winnow fetch --quiet --files "$here/inspections.csv" --out inspections \
  --select '"Inspection ID", "DBA Name" AS name, Zip, "Inspection Date", Results, "Fine Amount"' \
  --where "\"DBA Name\" IS NOT NULL AND Results <> 'Out of Business'"

for file in clean.csv clean.csv.gz clean.parquet; do
  winnow query inspections "FROM data" --out "$file"
done

winnow schema inspections --postgres | tee table.sql

#!/bin/sh
# Twelve messy rows over three monthly files become nine clean ones and three rejects.
set -eu
here=$(dirname "$0")

winnow query "$here/data/*.csv" --all-text "SELECT count(*) - count(COLUMNS(*)) FROM data"

winnow query --quiet "$here/data/*.csv" --all-text "@$here/checked.sql" --out checked.parquet
winnow query checked.parquet "SELECT order_id, reason FROM data WHERE reason IS NOT NULL"

for target in sales.parquet shop.duckdb:sales; do
  winnow query --quiet checked.parquet "SELECT * EXCLUDE (reason) FROM data WHERE reason IS NULL" --out "$target"
done
winnow head sales.parquet

winnow query --quiet shop.duckdb:sales --out revenue.csv "
  SELECT strftime(order_date, '%Y-%m') AS month, count(*) AS orders, sum(quantity * price) AS revenue
  FROM data GROUP BY month ORDER BY month"
cat revenue.csv

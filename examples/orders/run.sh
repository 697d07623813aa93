#!/bin/sh
# A query on two of eight columns reads only those two.
set -eu

printf 'orders\n100000\n' >count.csv
winnow query --quiet count.csv --out orders.parquet "
  SELECT i AS order_id, md5(i::VARCHAR) AS customer, DATE '2024-01-01' + (i % 366)::INTEGER AS day,
         ['north', 'south', 'west'][i % 3 + 1] AS region, 'item ' || i * 7 % 500 AS product,
         i % 9 + 1 AS quantity, (i * 37 % 20000 / 100)::DECIMAL(6, 2) AS amount, sha256(i::VARCHAR) AS note
  FROM data, range(orders) numbers(i)"
winnow schema orders.parquet

winnow fetch --files orders.parquet --select amount --where "region = 'west'" --dry-run | grep Columns
query="SELECT region, sum(amount) AS revenue FROM data GROUP BY region ORDER BY region"
winnow query orders.parquet "$query"

# The proof: with half of the file wiped out, all within `note`, the answer is the same.
tenth=$(($(wc -c <orders.parquet) / 10))
dd if=/dev/zero of=orders.parquet bs=$tenth seek=4 count=5 conv=notrunc 2>/dev/null
winnow query orders.parquet "$query"
winnow query orders.parquet "SELECT sum(length(note)) FROM data" 2>/dev/null || echo "note can no longer be read"

#!/bin/sh
# Pulls the places near some points, then the monthly patterns of just those places.
set -eu
here=$(dirname "$0")

winnow fetch --quiet --files "$here/data/places.csv" --out near \
  --table "points=$here/data/points.csv" --where "@$here/near.sql"
winnow query near "SELECT placekey, location_name FROM data ORDER BY placekey"

winnow fetch --quiet --files "$here/data/patterns-*.csv" --in placekey=near --out homes --partition-by month \
  --select "placekey, month, unnest(json_keys(visitor_home_cbgs)) AS home_cbg,
            unnest(json_extract(visitor_home_cbgs, '\$.*'))::INTEGER AS visitors"
winnow query homes "FROM data ORDER BY ALL"

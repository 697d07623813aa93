#!/usr/bin/env bash
# Creates the table that the inspections example printed, and loads its exported CSV into it.
set -euo pipefail
example=$1
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | tail -n 1)
cluster=$(mktemp -d)
chown postgres "$cluster"
cd "$cluster"
as_postgres() { runuser -u postgres -- "$bin/$1" "${@:2}"; }
trap 'as_postgres pg_ctl -D data -m immediate stop >/dev/null; rm -rf "$cluster"' EXIT

as_postgres initdb -D data -A trust -E UTF8 --no-locale >/dev/null
as_postgres pg_ctl -D data -w -l log -o "-k $cluster -c listen_addresses=" start >/dev/null
sql() { as_postgres psql -h "$cluster" -qAt -v ON_ERROR_STOP=1 "$@"; }

sql <"$example/table.sql"
sql -c 'COPY inspections FROM STDIN (FORMAT csv, HEADER)' <"$example/clean.csv"
sql -c 'COPY (SELECT "Inspection ID", name, "Zip", "Inspection Date", "Results", "Fine Amount"::FLOAT8
              FROM inspections ORDER BY 1) TO STDOUT (FORMAT csv, HEADER)' | diff - <(sed 's/\.0$//' "$example/clean.csv")
echo "ok: PostgreSQL holds the exported rows"

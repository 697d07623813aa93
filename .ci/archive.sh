#!/usr/bin/env bash
# Unpacks each archive into a path with a space, and runs it as a user who cannot write there.
set -euo pipefail
work=$1
mkdir -p "$work/lab tools" "$work/bin" "$work/home"
mvn -B -q -Pstandalone -DskipTests package
mkdir "$work/no java"
# In another time zone than it was packed in.
TZ=Pacific/Auckland tar -xzf target/winnow-*-standalone.tar.gz -C "$work/no java"
unzip -q target/winnow-*[0-9].zip -d "$work/lab tools"
installed=$(echo "$work/lab tools"/winnow-*)
ln -s "$installed/bin/winnow" "$work/bin/winnow"
chown nobody "$work/home"
cd "$work/home"

test -s "$installed/bin/winnow.cmd"
test "$(find "$installed/lib" -name 'libduckdb*' | wc -l)" = 4
man -M "$installed/share/man" winnow-fetch | grep -- --partition-by
bash -c 'source "$1" && complete -p winnow' - "$installed/share/bash-completion/completions/winnow.bash"

# Standard error must stay empty, so a warning from Java fails this.
pull() {
  local out=$1
  shift
  runuser -u nobody -- env -i HOME="$work/home" PATH="$work/bin:/usr/bin:/bin" "$@" \
    winnow fetch --dataset demo --from 2024-01-01 --to 2024-03-31 --where "state='tennessee' AND 'é' = chr(233)" \
    --out "$out" --json --quiet 2>errors | grep '"rows":18000'
  diff /dev/null errors
}

java_home=$(dirname "$(dirname "$(readlink -f "$(command -v java)")")")
pull plain JAVA_HOME="$java_home"
# A training run that fails leaves its cache empty.
test "$(find .cache/winnow -name 'classes-*.aot' -size +1M | wc -l)" = 1

# Every program of the system but Java's.
mkdir "$work/tools"
find /usr/bin/ -mindepth 1 ! -name 'java*' -exec ln -s -t "$work/tools" {} +
refused() {
  local status=0
  env -i PATH="$work/tools" "${@:2}" "$work/bin/winnow" --version 2>errors || status=$?
  test "$status" = 2
  grep "needs Java 25 or newer, and .*$1.* or run: .* install .*25" errors
}
refused 'finds none'
install -D /dev/stdin "$work/older/bin/java" <<'END'
#!/bin/sh
echo 'openjdk full version "21.0.25+9"' >&2
END
refused 'is older' JAVA_HOME="$work/older"

standalone=$(echo "$work/no java"/winnow-*/bin)
test "$(find "$standalone/../lib" -name 'libduckdb*' | wc -l)" = 1
# From its first run on, it starts from the cache that it came with, and makes none.
pull standalone PATH="$standalone:$work/tools" WINNOW_OPTS=-Xlog:class+load:classes.log
grep 'dev.winnow.app.Pull source: shared objects file' classes.log
grep 'picocli.CommandLine source: shared objects file' classes.log
test "$(find .cache/winnow -type f | wc -l)" = 1
alone() { env -i HOME="$work/root" PATH="$standalone:$work/tools" winnow "$@"; }
# These load libraries that the pull does not, and so could miss a module of the runtime.
alone query standalone "SELECT DISTINCT city FROM data WHERE city = 'Memphis'" --out cities.xlsx
alone head --dataset demo --in city=cities.xlsx --bbox=-180,-90,180,90 -n 1 | grep Memphis
printf 'name\n\xa4\xa2\n' | gzip >kana.csv.gz
alone query kana.csv.gz "FROM data" --encoding euc-jp | grep 'あ'

# A plain copy changes the jars' times, and so needs a cache of its own.
cp -r "$standalone/.." "$work/copied"
WINNOW_OPTS=-Xlog:class+load "$work/copied/bin/winnow" --version | grep 'dev.winnow.cli.Cli source: shared objects file'

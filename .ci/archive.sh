#!/usr/bin/env bash
# Unpacks each archive into a path with a space, and runs it as a user who cannot write there.
set -euo pipefail
work=$1
mkdir -p "$work/lab tools" "$work/bin" "$work/home"
mvn -B -q -Pstandalone -DskipTests package
unzip -q target/winnow-*-standalone.zip -d "$work/no java"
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

pull java17
java25=${JAVA25_HOME:-$(echo /usr/lib/jvm/*25*)}
if [[ ! -x $java25/bin/java ]]; then
  micromamba create -y -q -p "$work/java25" -c conda-forge openjdk=25
  java25=$work/java25/lib/jvm
fi
pull java25 JAVA_HOME="$java25"

# Every program of the system but Java's.
mkdir "$work/tools"
find /usr/bin/ -mindepth 1 ! -name 'java*' -exec ln -s -t "$work/tools" {} +
status=0
env -i PATH="$work/tools" "$work/bin/winnow" --version 2>errors || status=$?
test "$status" = 2
grep 'run: sudo apt-get install' errors

standalone=$(echo "$work/no java"/winnow-*/bin)
test "$(find "$standalone/../lib" -name 'libduckdb*' | wc -l)" = 1
# The runtime's own class archive holds what a pull needs of Java, such as JDBC.
"$standalone/../runtime/bin/java" -Xshare:on -Xlog:class+load -jar "$standalone/../lib/winnow.jar" schema --dataset demo |
  grep 'java.sql.Connection source: shared objects file'
pull standalone PATH="$standalone:$work/tools"
alone() { env -i HOME="$work/root" PATH="$standalone:$work/tools" winnow "$@"; }
# These load libraries that the pull does not, and so could miss a module of the runtime.
alone query standalone "SELECT DISTINCT city FROM data WHERE city = 'Memphis'" --out cities.xlsx
alone head --dataset demo --in city=cities.xlsx --bbox=-180,-90,180,90 -n 1 | grep Memphis
printf 'name\n\xa4\xa2\n' | gzip >kana.csv.gz
alone query kana.csv.gz "FROM data" --encoding euc-jp | grep 'あ'

# A training run that fails leaves its class archive empty.
test "$(find "$work/home/.cache/winnow" -name 'classes-*.jsa' -size +1M | wc -l)" = 3

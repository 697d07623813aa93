#!/bin/sh
# Spreads one pull over an array job, and publishes it in a last job. Prints that job's id.
#
#   submit.sh 8 --dataset prj_abc__fldr_xyz --where "state = 'tennessee'" --out /shared/visits
#
# --out must be on a disk that all nodes share. The jobs inherit PATH and DEWEY_API_KEY.
set -eu
shards=$1
shift
job=$(dirname "$0")/fetch.sbatch

array=$(sbatch --parsable --array="0-$((shards - 1))" "$job" "$shards" "$@")
# "afterany", since the last step also fetches whatever a failed shard has left.
sbatch --parsable --dependency="afterany:${array%%;*}" "$job" all "$@"

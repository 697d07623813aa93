#!/bin/sh
#SBATCH --job-name=winnow
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=24:00:00

# One shard of a pull, or with "all" the step that publishes. winnow follows the limits above.
set -eu
shards=$1
shift
if [ "$shards" = all ]; then
  exec winnow fetch "$@"
fi
# The service sees the connections of all shards together.
exec winnow fetch "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --max-connections 16

#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, and runs the example array job on it.
set -euo pipefail
work=$1
submit=$PWD/examples/slurm/submit.sh
mkdir -p "$work"/{state,spool}
cd "$work"
winnow --version

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=all Nodes=node Default=YES State=UP
CONF

trap 'jobs -p | xargs -r kill; wait' EXIT
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" 2>munge.log &
timeout 20 sh -c 'until [ -S munge.socket ]; do sleep 0.2; done'
slurmctld -D 2>slurmctld.log &
slurmd -D -N node 2>slurmd.log &

finished() {
  timeout 60 sh -c 'until sinfo -h -o %t 2>/dev/null | grep -qx idle; do sleep 1; done' &&
    last=$("$submit" 3 --dataset demo --where "state = 'tennessee'" --out "$work/visits" --json) &&
    timeout 180 sh -c 'while squeue -h | grep -q .; do sleep 1; done'
}
finished || {
  tail -n 20 ./*.log
  exit 1
}

cat slurm-*.out
# The shards did all the reading, and the last job only published.
grep -q '"complete":true,"rows":72000,"files_listed":12,"files_read":0' "slurm-$last.out"
winnow verify visits

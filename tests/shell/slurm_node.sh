#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of one node, in a network namespace of its own. Needs root.
# usage: slurm_node.sh COMMAND [ARGUMENT ...]
set -euo pipefail
if [[ $1 != --inside ]]; then exec unshare --net --uts "$BASH" "$0" --inside "$@"; fi
shift

ip link set lo up
ip address add 127.0.0.2/8 dev lo # With only 127.0.0.1, no name resolves.
hostname localhost

folder=$(mktemp -d)
export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES State=UP
END

stop() {
  scancel --user=root || true
  kill "${daemons[@]}" || true
  wait
  rm -rf "$folder"
}

daemons=()
trap stop EXIT
for daemon in slurmctld slurmd; do
  "$daemon" -D >"$folder/$daemon.log" 2>&1 &
  daemons+=($!)
done
until [[ $(sinfo --noheader --format=%T 2>&1) == idle ]]; do
  if ((SECONDS > 60)); then
    tail "$folder"/*.log >&2
    exit 1
  fi
  sleep 0.2
done
"$@"

#!/usr/bin/env bash
# usage: with_slurm.sh COMMAND...
# Runs COMMAND beside a one-node SLURM of its own, on loopback.
set -euo pipefail
# The daemons listen wherever the host's name leads, so they get another name.
if [ "$1" != --inside ]; then
  exec timeout 900 bwrap --dev-bind / / --die-with-parent --unshare-uts --hostname localhost \
    "$0" --inside "$@"
fi
shift
PATH=$PATH:/usr/sbin
home=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" || true; wait; rm -rf "$home"' EXIT

read -r control_port node_port < <(python3 -c 'import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in held))')

chmod 755 "$home"
head -c 128 /dev/urandom > "$home/key"
chmod 600 "$home/key"
munged --foreground --force --key-file="$home/key" --socket="$home/munge" \
  --pid-file="$home/munged.pid" --seed-file="$home/seed" 2> "$home/munged.log" &
daemons+=($!)

export SLURM_CONF=$home/slurm.conf
cat > "$SLURM_CONF" << END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$control_port
SlurmdPort=$node_port
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
END
echo 'CgroupPlugin=disabled' > "$home/cgroup.conf"
# Before 23.11 that value does not exist, and nothing asks for a plugin.
[ "$(sinfo --version | cut -d' ' -f2 | cut -d. -f1)" -ge 24 ] || echo 'CgroupPlugin=cgroup/v1' > "$home/cgroup.conf"

until [ -S "$home/munge" ]; do sleep 0.1; done
slurmctld -D 2> "$home/slurmctld.log" &
daemons+=($!)
slurmd -D -N node 2> "$home/slurmd.log" &
daemons+=($!)
while [ $SECONDS -lt 90 ]; do
  if [ "$(sinfo -h -o %T 2> /dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.5
done
tail "$home"/*.log >&2
exit 1

# Part of services.sh: a Slurm of one node, without accounting.

node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }

start_slurm() {
  host=$(hostname -s)
  # NoInAddrAny binds to whatever the host name resolves to, so that must be loopback.
  getent hosts "$host" | grep -q '^127\.' || { echo "$host is not a loopback name" >&2; return 1; }
  export SLURM_CONF="$state/slurm.conf"
  echo "export SLURM_CONF='$SLURM_CONF'" >>"$state/env"
  mkdir "$state/controller" "$state/spool"
  mungekey -c -k "$state/munge.key"
  cat >"$SLURM_CONF" <<CONF
ClusterName=repro
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.sock
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=main Nodes=ALL Default=YES
CONF
  daemon munged munged -F --socket="$state/munge.sock" --key-file="$state/munge.key" \
    --pid-file="$state/munged.pid" --seed-file="$state/munge.seed"
  await munged test -S "$state/munge.sock"
  daemon slurmctld slurmctld -D -f "$SLURM_CONF"
  daemon slurmd slurmd -D -f "$SLURM_CONF"
  await slurmd node_is_idle
}

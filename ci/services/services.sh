#!/bin/sh
# The servers that the integration tests of sharing need, on loopback only. Run as root, on Debian, with micromamba.
#
#   ci/services/services.sh install        Slurm from Debian, SeaweedFS from conda-forge
#   ci/services/services.sh run COMMAND... start them, run COMMAND with their settings in its environment, stop them
#   ci/services/services.sh start | stop   the same in two steps; the settings are in $REPRO_SERVICES/state/env
set -eu
home=${REPRO_SERVICES:-${TMPDIR:-/tmp}/repro-services}
state=$home/state
here=$(dirname "$0")

install() {
  if ! command -v slurmctld >/dev/null || ! command -v sbatch >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurmctld slurmd slurm-client munge >/dev/null
  fi
  [ -x "$home/seaweedfs/bin/weed" ] || micromamba create -y -q -p "$home/seaweedfs" -c conda-forge seaweedfs
}

# daemon NAME COMMAND... starts a server, and notes its process.
daemon() {
  name=$1
  shift
  "$@" >"$state/$name.log" 2>&1 </dev/null &
  echo $! >"$state/$name.id"
}

# await NAME COMMAND... waits for a command to succeed, and shows the server's log if it never does.
await() {
  name=$1
  shift
  for _ in $(seq 240); do
    "$@" >/dev/null 2>&1 && return
    kill -0 "$(cat "$state/$name.id")" || break
    sleep 0.25
  done
  echo "$name did not start:" >&2
  tail -n 30 "$state/$name.log" >&2
  return 1
}

. "$here/seaweedfs.sh"
. "$here/slurm.sh"

start() {
  stop
  mkdir -p "$state"
  start_seaweedfs
  start_slurm
  await_seaweedfs
}

stop() {
  for name in seaweedfs slurmd slurmctld munged; do
    [ -e "$state/$name.id" ] || continue
    id=$(cat "$state/$name.id")
    # After a crash the number may belong to another process.
    grep -qsF "$state" "/proc/$id/cmdline" || continue
    kill "$id"
    for _ in $(seq 20); do
      grep -qsF "$state" "/proc/$id/cmdline" || continue 2
      sleep 0.1
    done
    kill -9 "$id"
  done
  rm -rf "$state"
}

case ${1:-} in
install | start | stop) "$1" ;;
run)
  shift
  trap stop EXIT
  trap 'exit 130' INT TERM
  start
  . "$state/env"
  "$@"
  ;;
*)
  sed -n '2,6s/^# \{0,1\}//p' "$0" >&2
  exit 2
  ;;
esac

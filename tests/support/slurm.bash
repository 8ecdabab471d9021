# A one-node Slurm from Debian's packages, in network and process namespaces of its own. It needs root.
# shellcheck disable=SC2154

install_slurm() (
	local service

	cd "$ROOT" || exit
	source scripts/lib/common.sh
	source scripts/lib/packages.sh
	# munge goes first, or it would come in as a dependency and stay enabled.
	for service in munge:munged slurmctld:slurmctld slurmd:slurmd; do
		need_is_met "program:${service#*:}:" && continue
		require "program:${service#*:}:${service%:*}"
		# Debian enables what it installs, for the next boot.
		update-rc.d "${service%:*}" disable
		rm -f /etc/systemd/system/*.wants/"${service%:*}.service"
	done
	require program:sbatch:slurm-client
)

write_slurm_conf() {
	cat <<-CONF
		ClusterName=test
		SlurmctldHost=localhost
		SlurmUser=root
		AuthInfo=socket=$CLUSTER/munge.socket
		StateSaveLocation=$CLUSTER/state
		SlurmdSpoolDir=$CLUSTER/spool
		SlurmctldPidFile=$CLUSTER/slurmctld.pid
		SlurmdPidFile=$CLUSTER/slurmd.pid
		MailProg=/bin/true
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		SlurmdParameters=config_overrides
		MessageTimeout=60
		NodeName=localhost CPUs=2
		PartitionName=main Nodes=ALL Default=YES
	CONF
}

# The first process of the namespaces: when it is killed, so is all else in them.
run_cluster() {
	hostname localhost
	ip link set lo up
	# With 127.0.0.1 alone, Slurm's way of resolving names finds nothing.
	ip address add 127.0.0.2/8 dev lo
	munged --foreground --force --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" \
		--pid-file "$CLUSTER/munged.pid" --seed-file "$CLUSTER/munge.seed" &
	until [[ -S $CLUSTER/munge.socket ]]; do sleep 0.1; done
	slurmctld -D &
	slurmd -D &
	touch "$CLUSTER/up"
	wait
}

node_is_idle() {
	[[ $(on_cluster sinfo --noheader --format %T) == idle ]]
}

# For setup_file. Sets KEEPER, the process whose network namespace on_cluster enters.
start_slurm() {
	((EUID == 0)) || { echo 'the Slurm tests need root, to make their namespaces' >&2 && return 1; }
	install_slurm
	CLUSTER=$(mktemp -d /tmp/pilab-slurm.XXXXXX)
	export CLUSTER SLURM_CONF=$CLUSTER/slurm.conf PATH=$PATH:/usr/sbin
	mkdir "$CLUSTER/state" "$CLUSTER/spool"
	write_slurm_conf >"$SLURM_CONF"
	(umask 077 && head -c 128 /dev/urandom >"$CLUSTER/munge.key")
	unshare --net --uts --pid --mount-proc --propagation slave --kill-child \
		bash -ec "$(declare -f run_cluster); run_cluster" </dev/null &>"$CLUSTER/log" 3>&- &
	export KEEPER=$!
	if ! eventually test -e "$CLUSTER/up" || ! eventually node_is_idle; then
		cat "$CLUSTER/log" >&2
		return 1
	fi
}

stop_slurm() {
	[[ -z ${KEEPER-} ]] || kill -KILL "$KEEPER"
	[[ -z ${CLUSTER-} ]] || rm -rf "$CLUSTER"
}

on_cluster() {
	nsenter --target "$KEEPER" --net "$@"
}

# As when a node fails: every process of one job of an array dies at once.
kill_job() {
	local on_node=(nsenter "--pid=/proc/$KEEPER/ns/pid_for_children" --target "$KEEPER" --net --mount --uts) pids

	mapfile -t pids < <("${on_node[@]}" scontrol listpids "$(on_cluster squeue --noheader --jobs "$1" --format %A)" |
		awk 'NR > 1 { print $1 }')
	"${on_node[@]}" sh -c 'kill -KILL "$@" || true' sh "${pids[@]}"
	((${#pids[@]}))
}

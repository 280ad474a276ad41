# shellcheck shell=bash
# A Slurm cluster on the test hosts of hosts.sh: the controller on head, and the nodes n1 and n2. It has no ssh.
#
# Each node has the machine's first two CPUs, and two made-up GPUs. KillWait is longer than any check waits, so a job
# that only Slurm's SIGKILL would end fails its check.

start_slurm() {
    local host
    make_hosts n1 n2
    install -d -o tester -g tester /srv/work
    cat >/srv/slurm.conf <<'CONF'
ClusterName=test
SlurmctldHost=head(10.77.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm
SlurmdSpoolDir=/run/slurm
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
TaskProlog=/srv/prolog
GresTypes=gpu
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,bf_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=300
NodeName=n1 NodeAddr=10.77.0.2 Sockets=1 CoresPerSocket=2 ThreadsPerCore=1 Gres=gpu:2
NodeName=n2 NodeAddr=10.77.0.3 Sockets=1 CoresPerSocket=2 ThreadsPerCore=1 Gres=gpu:2
PartitionName=all Nodes=n[1-2] Default=YES State=UP
CONF
    echo CgroupPlugin=cgroup/v1 >/srv/cgroup.conf
    mknod /srv/gpu0 c 1 3
    mknod /srv/gpu1 c 1 5
    echo 'Name=gpu File=/srv/gpu[0-1]' >/srv/gres.conf
    # shellcheck disable=SC2016  # the prolog expands it
    printf '#!/bin/sh\necho export LOCAL_DISK=/disk/$SLURMD_NODENAME\n' >/srv/prolog
    chmod +x /srv/prolog
    export SLURM_CONF=/srv/slurm.conf
    (umask 077 && head -c 128 /dev/urandom >/srv/munge.key)
    for host in head n1 n2; do
        on $host mkdir /run/munge /run/slurm
        on $host munged --force --key-file /srv/munge.key --log-file /run/munge/log --seed-file /run/munge/seed
    done
    slurmctld -D >/srv/head.log 2>&1 &
    for host in n1 n2; do on $host slurmd -D -N $host >/srv/$host.log 2>&1 & done
    eventually "both nodes are idle" nodes_are_free
}

nodes_are_free() {
    [[ $(sinfo --noheader --format '%D %t' 2>/dev/null) == "2 idle" ]]
}

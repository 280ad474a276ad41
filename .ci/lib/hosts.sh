# shellcheck shell=bash
# Test hosts on one machine, for scripts that have sourced common.sh.
#
# Each host has its own network, host name, /etc/hosts, /home, /run and /tmp, and cannot see the repository. The script
# itself is the host `head`. All of them share /srv, and a network that leads nowhere else.

# Runs the calling script again as the first process of new namespaces. When it ends, the kernel ends every process
# and removes every mount and interface that it made.
isolate() {
    if (($$ != 1)); then
        if ((EUID != 0)); then
            echo "$0 makes network namespaces, which needs root" >&2
            exit 1
        fi
        exec unshare --net --uts --mount --pid --fork --mount-proc --kill-child "$BASH" "$1"
    fi
}

# The pid that keeps each host's namespaces.
declare -A holder=([head]=1)

# make_hosts NAME... puts head at 10.77.0.1 and fd77::1, and the others from 2 on. `rankwire` and `wordcount` are in
# /home/tester/bin on head alone.
make_hosts() {
    local checkout=$PWD build=${RANKWIRE_BUILD:-${CARGO_TARGET_DIR:-target}/release} name number=1
    build=$(realpath "$build")
    mount -t tmpfs -o mode=755 tmpfs /run
    mkdir -p /run/home/tester/{bin,work}
    cp "$build/rankwire" "$build/examples/wordcount" /run/home/tester/bin
    cp -r configs /run/home/tester
    cd /
    mount -t tmpfs tmpfs /srv
    mount -t tmpfs tmpfs /tmp
    mount --bind /run/home /home

    { grep -v '^[^:]*:[^:]*:4242:' /etc/passwd; echo 'tester:*:4242:4242::/home/tester:/bin/bash'; } | overlay /etc/passwd
    { cat /etc/group; echo 'tester:x:4242:'; } | overlay /etc/group
    printf '%s: files\n' passwd group hosts | overlay /etc/nsswitch.conf
    chown -R tester: /home/tester
    {
        echo '127.0.0.1 localhost'
        for name in head "$@"; do echo "10.77.0.$((number++)) $name"; done
    } >/srv/hosts
    overlay /etc/hosts </srv/hosts

    hostname head
    ip link set lo up
    ip link add eth0 type bridge
    plug_in head 1
    number=2
    for name in "$@"; do
        unshare --net --uts --mount sleep infinity &
        holder[$name]=$!
        eventually "host $name exists" grep -qx sleep "/proc/$!/comm"
        on "$name" hostname "$name"
        for folder in /run /home /tmp "$checkout" "$build"; do
            on "$name" sh -c "[ ! -d '$folder' ] || mount -t tmpfs tmpfs '$folder'"
        done
        on "$name" chmod 755 /run /home
        on "$name" install -d -o tester -g tester /home/tester
        on "$name" sh -c 'cp /srv/hosts /run/hosts && mount --bind /run/hosts /etc/hosts'
        ip link add "port$number" master eth0 up type veth peer name eth0 netns "${holder[$name]}"
        on "$name" ip link set lo up
        plug_in "$name" $((number++))
    done
}

# Covers a file with standard input.
overlay() {
    cat >"/run/${1##*/}"
    mount --bind "/run/${1##*/}" "$1"
}

plug_in() {
    on "$1" ip address add "10.77.0.$2/24" dev eth0
    on "$1" ip address add "fd77::$2/64" dev eth0 nodad
    on "$1" ip link set eth0 up
}

# on HOST COMMAND... runs it as root.
on() {
    nsenter --target "${holder[$1]}" --net --uts --mount "${@:2}"
}

# user_on HOST FOLDER COMMAND... runs it as the user `tester`, with a clean environment and a deadline.
user_on() {
    on "$1" setpriv --reuid tester --regid tester --clear-groups --reset-env \
        env --chdir "$2" PATH=/home/tester/bin:/usr/bin:/bin timeout --foreground -k 5 120 "${@:3}"
}

# Prints the processes on HOST that belong to `tester`.
processes_on() {
    pgrep --ns "${holder[$1]}" --nslist net --uid tester --runstates R,S,D,T --list-full || true
}

# Whether none of the hosts has such a process.
idle() {
    local host
    for host in "$@"; do [[ -z $(processes_on "$host") ]] || return 1; done
}

# has_unread_data HOST PID PEER: whether that process has data unread from PEER, which more of a filter of `ss` may follow.
has_unread_data() {
    [[ $(on "$1" ss -Htnp state established "dst $3" | awk '$1 > 0') == *"pid=$2,"* ]]
}

# eventually WHAT COMMAND... waits up to a minute, or PATIENCE seconds, for it to succeed.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE:-60}))
    until "${@:2}"; do
        ((SECONDS < deadline)) || die "gave up waiting until $1"
        sleep 0.05
    done
}

die() {
    echo "FAILED: $*" >&2
    ps -e -o pid,user,stat,args >&2
    exit 1
}

# same EXPECTED ACTUAL
same() {
    [[ $1 == "$2" ]] || die "expected \"$1\", got \"$2\""
}

# fails_saying PHRASE... -- COMMAND...
fails_saying() {
    local phrases=() phrase output
    while [[ $1 != -- ]]; do
        phrases+=("$1")
        shift
    done
    if output=$("${@:2}" 2>&1); then die "${*:2} succeeded: $output"; fi
    echo "$output"
    for phrase in "${phrases[@]}"; do
        [[ $output == *"$phrase"* ]] || die "${*:2} did not say \"$phrase\""
    done
}

# Joins the lines of standard input, sorted, with commas.
sorted() {
    sort | paste -sd,
}

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rankwire_daemon::cluster::Cluster;

use crate::scratch::Scratch;

fn nodes(scratch: &Scratch) -> Vec<String> {
    let nodes = Cluster::load(&scratch.path("cluster.toml")).unwrap().nodes;
    nodes
        .iter()
        .map(|node| format!("{} {} {:?} {:?}", node.name, node.address, node.slots, node.login))
        .collect()
}

#[test]
fn init_names_nodes_after_their_hosts_and_keeps_the_key_private() {
    let scratch = Scratch::new();
    scratch.run("init A.example me@b.example:4 ::1").succeeds();
    let expected = [
        "a.example a.example:7711 None Some(\"A.example\")",
        "b.example b.example:7711 Some(4) Some(\"me@b.example\")",
        "::1 [::1]:7711 None None",
    ];
    assert_eq!(nodes(&scratch), expected);
    assert_eq!(scratch.path("cluster.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_ne!(scratch.read("cluster.key"), Scratch::with_cluster("a.example").read("cluster.key"));
}

#[test]
fn init_overwrites_nothing_and_leaves_no_half() {
    for (present, absent) in [("cluster.toml", "cluster.key"), ("cluster.key", "cluster.toml")] {
        let scratch = Scratch::new();
        scratch.write(present, "precious");
        scratch.run("init a.example").fails_saying(&[present, "exists"]);
        assert_eq!(scratch.read(present), "precious");
        assert!(!scratch.path(absent).exists());
    }
}

#[test]
fn init_takes_a_host_file_or_names_its_bad_line() {
    let scratch = Scratch::new();
    scratch.write("hosts", "a.example\nb.example cores=2\n");
    scratch.run("init --hostfile hosts").fails_saying(&["hosts, line 2", "cores=2"]);
    scratch.write("hosts", "\u{feff}a.example\r\nA.EXAMPLE\r\n");
    scratch.run("init --hostfile hosts --port 9").succeeds();
    assert_eq!(nodes(&scratch), ["a.example a.example:9 Some(2) None"]);
}

#[test]
fn a_missing_or_misspelt_file_is_explained() {
    let scratch = Scratch::new();
    scratch.run("up").fails_saying(&["cluster.toml", "rankwire init"]);
    scratch.write("cluster.toml", "[[node]]\nadress = \"127.0.0.1:1\"\n");
    scratch.run("status").fails_saying(&["cluster.toml, line 2", "`adress`", "`address`"]);
    scratch.write("cluster.toml", "[[node]]\naddress = \"127.0.0.1:1\"\n");
    scratch.run("status").fails_saying(&["cannot read the key file cluster.key"]);
    scratch.write("cluster.key", "secret");
    scratch.run("status").fails_saying(&["64 hexadecimal digits"]);
}

#[test]
fn the_sample_cluster_files_run() {
    for (name, port, nodes) in
        [("one-node.toml", ":7711", "a\na\n"), ("two-nodes.toml", ":7721", "a\nb\n")]
    {
        let scratch = Scratch::new();
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("configs").join(name);
        let text = std::fs::read_to_string(sample).unwrap();
        scratch.write("cluster.toml", &text.replace(port, &format!(":{}", scratch.port)));
        scratch.run("up").succeeds();
        let job =
            scratch.run("run --config cluster.toml -n 2 --map-by node printenv RANKWIRE_NODE");
        assert_eq!(job.succeeds().sorted_lines(), nodes.lines().collect::<Vec<_>>());
    }
}

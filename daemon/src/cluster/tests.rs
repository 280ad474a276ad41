use super::*;

const NODE: &str = "[[node]]\nname = \"a\"\naddress = \"127.0.0.1:7000\"\n";

fn parse(text: &str) -> Result<Cluster, FileError> {
    Cluster::parse(text, Path::new("site/cluster.toml"))
}

fn tuning(settings: &str) -> Tuning {
    parse(&format!("{settings}\n{NODE}")).unwrap().tuning
}

fn described(hosts: Vec<ListedHost>) -> String {
    let describe = |ListedHost { entry, .. }| {
        let user = entry.user.map_or(String::new(), |user| user + "@");
        format!("{user}{}={}", entry.name, entry.slots.unwrap_or(0))
    };
    hosts.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn host_file(text: &str) -> Result<String, FileError> {
    parse_host_file(text, Path::new("hosts")).map(described)
}

#[track_caller]
fn assert_fault(error: FileError, line: usize, phrase: &str) {
    assert!(
        error.line == Some(line) && error.cause.contains(phrase),
        "expected {phrase:?} on line {line}, got: {error}"
    );
}

#[test]
fn only_an_address_is_needed() {
    let cluster = parse("[[node]]\naddress = \"A.example\"").unwrap();
    assert_eq!(
        (cluster.key_file.to_str(), cluster.tuning),
        (Some("site/cluster.key"), Tuning::default())
    );
    let address = NodeAddress { host: "a.example".into(), port: DEFAULT_PORT };
    let login = Some("A.example".into());
    assert_eq!(
        cluster.nodes,
        [NodeConfig { name: "a.example".into(), address, slots: None, login }]
    );
    assert_eq!(parse(NODE).unwrap().nodes[0].login, None);
}

#[test]
fn sizes_and_times_take_units() {
    for size in [
        "65536",
        "65_536",
        "0x10000",
        "\"65536\"",
        "\"64K\"",
        "\"64 KiB\"",
        "\"64kb\"",
        "\"64\u{a0}KiB\"",
        "\"0.0625 MiB\"",
    ] {
        assert_eq!(tuning(&format!("eager_limit = {size}")).eager_limit, 65_536, "{size}");
    }
    for time in ["90", "90.0", "\"90\"", "\"90s\"", "\"1min 30s\"", "\"90000 ms\""] {
        assert_eq!(
            tuning(&format!("dead_after = {time}")).dead_after,
            Duration::from_secs(90),
            "{time}"
        );
    }
}

#[test]
fn lent_connections_go_from_none_to_the_limit() {
    assert_eq!(tuning("").lent_connections, 16);
    for (text, count) in [("0", 0), ("64", 64), ("\" 8 \"", 8)] {
        assert_eq!(tuning(&format!("lent_connections = {text}")).lent_connections, count);
    }
}

#[test]
fn a_default_gives_way_to_a_setting() {
    assert_eq!(tuning("dead_after = 2").warn_after, Duration::from_secs(1));
    assert_eq!(tuning("unmatched_budget = \"64K\"").eager_limit, 65_536);
}

#[test]
fn each_fault_has_its_line_and_its_cause() {
    let settings = [
        ("eager_limt = 1", "did you mean `eager_limit`?"),
        ("Key-File = \"k\"", "did you mean `key_file`?"),
        ("[[nodes]]", "did you mean `node`?"),
        ("colour = 1", "the keys here are"),
        ("slots = 1", "belongs to a node"),
        ("eager_limit = -1", "number of bytes"),
        ("eager_limit = \"1,5 MiB\"", "number of bytes"),
        ("eager_limit = \"65 MiB\"", "`eager_limit` is more than"),
        ("lent_connections = 65", "from 0 to 64"),
        ("lent_connections = 4294967296", "from 0 to 64"),
        ("lent_connections = -1", "from 0 to 64"),
        ("lent_connections = true", "a whole number"),
        ("lent_connections = false", "0 turns lending off"),
        ("lent_connections = \"off\"", "is \"off\", but must be a whole number"),
        ("warn_after = 61", "longer than `dead_after`"),
        ("dead_after = 0", "between"),
        ("dead_after = nan", "seconds"),
        ("encrypt = \"yes\"", "true or false"),
        ("key_file = cluster.key", "invalid TOML"),
        ("key_file =\u{a0}\"k\"", "holds '\\u{a0}'"),
        ("key_file = \u{201c}k\u{201d}", "straight quotes"),
    ];
    for (setting, phrase) in settings {
        assert_fault(parse(&format!("# top\r\n{setting}\r\n{NODE}")).unwrap_err(), 2, phrase);
    }
    let after_a_node = [
        ("slot = 2", 4, "did you mean `slots`?"),
        ("slots = 0", 4, "whole number"),
        ("encrypt = true", 4, "move it above"),
        ("login = \"-oProxyCommand=x\"", 4, "not a host name"),
        ("name = \"b\"", 4, "duplicate"),
        ("[[node]]\nname = \"b\"", 4, "no `address`"),
        ("[[node]]\nname = \"../b\"", 5, "may hold only"),
        ("[[node]]\nname = \"A\"\naddress = \"b.example\"", 5, "duplicate node name"),
        ("[[node]]\nname = \"b\"\naddress = \"127.0.0.1:7000\"", 6, "duplicate address"),
    ];
    for (rest, line, phrase) in after_a_node {
        assert_fault(parse(&format!("{NODE}{rest}")).unwrap_err(), line, phrase);
    }
    assert_fault(parse("[node]\naddress = \"a\"").unwrap_err(), 1, "[[node]]");
    assert!(parse("").unwrap_err().cause.contains("no node"));
}

#[test]
fn addresses_have_one_spelling() {
    let cases = [
        ("B.Example:80", "b.example:80"),
        ("::1", "[::1]:7711"),
        ("[0:0::1]", "[::1]:7711"),
        ("[::1]:9", "[::1]:9"),
    ];
    for (text, spelling) in cases {
        assert_eq!(text.parse::<NodeAddress>().unwrap().to_string(), spelling);
    }
    for text in [
        "",
        "a:",
        ":1",
        "a:0",
        "a:65536",
        "0.0.0.0:1",
        "[::]:1",
        "10.1:1",
        "a b:1",
        "tcp://a:1",
        "a..b",
        "::1:77110",
    ] {
        assert!(text.parse::<NodeAddress>().is_err(), "{text}");
    }
}

#[test]
fn a_cluster_reads_back_from_its_own_text() {
    let text = "ssh_command = 'ssh -o \"A b\"'\neager_limit = 9\nunmatched_budget = '1M'\nencrypt = true\ndead_after = 1.5\n\
                lent_connections = 0\n[[node]]\naddress = '::1'\nslots = 3\nlogin = 'me@front.example'";
    let cluster = parse(text).unwrap();
    assert_eq!(format!("{:?}", parse(&cluster.to_string()).unwrap()), format!("{cluster:?}"));
}

#[test]
fn files_are_utf8_with_or_without_a_mark_and_have_a_size_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cluster.toml");
    let load = |bytes: &[u8]| std::fs::write(&path, bytes).map(|()| Cluster::load(&path)).unwrap();
    let windows = format!("\u{feff}{}", NODE.replace('\n', "\r\n"));
    assert_eq!(load(windows.as_bytes()).unwrap().nodes, parse(NODE).unwrap().nodes);
    assert_fault(load(b"\n# caf\xe9").unwrap_err(), 2, "UTF-8");
    assert!(Cluster::load(Path::new("/dev/zero")).unwrap_err().cause.contains("limit of 1 MiB"));
}

#[test]
fn a_key_is_made_only_for_a_cluster_on_loopback() {
    let folder = tempfile::tempdir().unwrap();
    let at = |text| Cluster::parse(text, &folder.path().join("cluster.toml")).unwrap();
    assert!(matches!(
        at("[[node]]\naddress = 'a.example'").key_or_create(),
        Err(KeyError::Read { .. })
    ));
    assert_eq!(
        at(NODE).key_or_create().unwrap().to_hex(),
        at(NODE).key_or_create().unwrap().to_hex()
    );
    assert!(!key_file::is_exposed(&at(NODE).key_file));
}

#[test]
fn host_files_of_every_dialect_agree() {
    let files = [
        "a:2\nb",
        "a slots=2 max_slots=8\nb slots=1\n",
        "a\nb\nA\n",
        "# rack 1\r\n\r\n\tA\tSlots = 2  # big\r\nB max-slots=1\r\n",
        "a:1\ra:1\rb:1",
        "a 2 all.q@a UNDEFINED\nb 1 all.q@b <NULL>\n",
        "a 1 short.q@a 0,0:0,1\nb 1 all.q@b\na 1 long.q@a 1,0\n",
        "a:2 ifhn=a-fast\nb IFHN = 127.0.0.2",
    ];
    for text in files {
        assert_eq!(host_file(text).unwrap(), "a=2 b=1", "{text:?}");
    }
    assert_eq!(host_file("a\nMe@B slots=2").unwrap(), "a=0 Me@b=2");
    assert_eq!(host_file("::1\nme@[::2]:3").unwrap(), "::1=1 me@::2=3");
    assert_eq!(described(parse_host_list("a,b:2, me@c,a").unwrap()), "a=2 b=2 me@c=0");
}

#[test]
fn anything_else_in_a_host_file_is_an_error_with_its_line() {
    let cases = [
        ("b 4", "unexpected \"4\""),
        ("b c", "unexpected \"c\""),
        ("b slot=2", "unexpected"),
        ("b,c", "not a host name"),
        ("-oProxyCommand=x", "not a host name"),
        ("$(id)@b", "not a user name"),
        ("b:0", "number of slots"),
        ("b:7711", "number of slots"),
        ("b slots=", "number of slots"),
        ("b:2 slots=2", "second time"),
        ("b slots=4 max_slots=2", "more than max_slots"),
        ("you@a", "two users"),
        ("a user=you", "two users"),
        ("b user=-l", "not a user name"),
        ("b 4 c 2", "unexpected \"4\""),
        ("b many all.q@b UNDEFINED", "number of slots"),
        ("b:2 4 all.q@b UNDEFINED", "unexpected \"4\""),
        ("b ifhn=", "not a host name"),
        ("b ifhn=0.0.0.0", "no machine's address"),
        ("b ifhn=c ifhn=d", "two ifhn= values"),
    ];
    for (line, phrase) in cases {
        assert_fault(host_file(&format!("me@a\r\n\r\n{line}\r\n")).unwrap_err(), 3, phrase);
    }
    assert!(host_file("# none\n").unwrap_err().cause.contains("no host"));
}

#[test]
fn a_host_keeps_its_first_spelling_and_its_ifhn() {
    let text = "Gpu1\nGPU1 ifhn=[::1] user=Me\ngpu1 ifhn=::1";
    let [host] = &parse_host_file(text, Path::new("hosts")).unwrap()[..] else { panic!() };
    assert_eq!((&*host.entry.name, &*host.destination()), ("gpu1", "Me@Gpu1"));
    assert_eq!(host.listen_at.as_deref(), Some("::1"));
    assert_fault(host_file("a ifhn=b\na ifhn=c").unwrap_err(), 2, "two ifhn= values");
}

#[test]
fn a_host_file_may_have_a_line_for_each_slot_of_a_large_job() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let lines = |node| format!("node{node}.rack.cluster.department.example\n").repeat(128);
    std::fs::write(&file, (0..256).map(lines).collect::<String>()).unwrap();
    assert!(file.path().metadata().unwrap().len() > MAX_FILE_BYTES);
    let hosts = read_host_file(file.path()).unwrap();
    assert_eq!((hosts.len(), hosts[255].entry.slots), (256, Some(128)));
}

#[test]
fn lsf_counts_add_up_by_host() {
    assert_eq!(described(parse_host_counts("a 1 b 4 A 2 ").unwrap()), "a=3 b=4");
    for text in [" ", "a", "a b", "a 0", "a 1 2", "4 a", "me@a 1"] {
        assert!(parse_host_counts(text).is_err(), "{text}");
    }
}

#[test]
fn slurm_task_counts_expand() {
    assert_eq!(parse_tasks_per_node("4,2(x2),1").unwrap(), [4, 2, 2, 1]);
    for text in ["", "2(x", "2(x0)", "0", "1(x99999999999)", "2x2"] {
        assert!(parse_tasks_per_node(text).is_err(), "{text}");
    }
}

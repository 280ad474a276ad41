//! Spawning on daemons that were started for one job.

use crate::join::node;
use crate::scratch::Scratch;
use crate::slurm::{SRUN, in_allocation};
use crate::support::{Run, assert_mentions, grown_by, raw_program};

#[test]
fn a_job_spawns_on_nodes_that_it_had_left_empty_over_ssh_slurm_and_join() {
    let ranks = raw_program(|| {
        let all = grown_by(&rankwire::init().unwrap(), 2).unwrap();
        let mut nodes = all.allgather_object(&all.node().to_owned()).unwrap();
        nodes.dedup();
        println!("{} ranks on {} nodes", all.size(), nodes.len());
    });
    let scratch = Scratch::with_cluster("127.0.0.1");
    scratch.script("srun", SRUN);
    let _follower = node(&scratch, 1, 2, "-n 1 -ppn 2").args(ranks.words()).start();
    for mut command in [
        node(&scratch, 0, 2, "-n 1 -ppn 2"),
        scratch.command("run -n 1 --host 127.0.0.1:2,127.0.0.2"),
        in_allocation(&scratch, "2,1", "run -n 1 --interface lo"),
    ] {
        assert_mentions(&command.args(ranks.words()).succeeds().stdout, &["3 ranks on 2 nodes"]);
    }
}

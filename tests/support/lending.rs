//! The ways in which daemons may lend connections, and how a rank gets one for certain.

use std::process::Command;

use rankwire::{Comm, Result};

/// The tag of the messages that [`borrow_connection`] exchanges.
const SMALL_TALK: i32 = 9998;

#[derive(Clone, Copy, Debug)]
pub enum Lending {
    Default,
    Off,
    /// Each rank has one loan, which is made at the first message and taken back all the time.
    Churning,
}

impl Lending {
    pub const ALL: [Lending; 3] = [Lending::Default, Lending::Off, Lending::Churning];

    /// For a launcher, or a standing daemon.
    pub fn apply(self, command: &mut Command) -> &mut Command {
        match self {
            Lending::Default => command,
            Lending::Off => command.env("RANKWIRE_LENT_CONNECTIONS", "0"),
            Lending::Churning => {
                command.env("RANKWIRE_LENT_CONNECTIONS", "1").env("RANKWIRE_CHURN_LOANS", "1")
            }
        }
    }
}

/// How many loans this rank has. Each has a memory file, beside the job's own.
pub fn loan_count() -> usize {
    std::fs::read_to_string("/proc/self/maps").unwrap().matches("memfd:rankwire").count() - 1
}

/// Exchanges messages with `peer`, which does the same, until theirs go on a loan.
pub fn borrow_connection(world: &Comm, peer: usize) -> Result<()> {
    // A rank moves to a loan in the call in which it gets it, and the second exchange shows that both have.
    let mut agreed = 0;
    while agreed < 2 {
        let (mine, mut theirs) = ([u8::from(loan_count() > 0)], [0u8]);
        world.sendrecv(&mine, peer, SMALL_TALK, &mut theirs, peer, SMALL_TALK)?;
        agreed = if mine == [1] && theirs == [1] { agreed + 1 } else { 0 };
    }
    Ok(())
}

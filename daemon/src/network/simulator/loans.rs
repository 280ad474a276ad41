//! The way of a loan's connection: the dial, the other daemon's control loop, and each rank's control socket. Each step
//! takes a while, and any may fail.

use std::os::fd::OwnedFd;

use fastrand::Rng;
use rankwire_link::loan::{LoanId, LoanTerms};
use rankwire_link::stream::LinkStream;
use rankwire_link::{Session, Time};
use uuid::Uuid;

use super::cluster::{Cluster, sessions};
use super::wires::{End, Wire};

enum Step {
    Dial { target: usize },
    Connect { end: End, session: Option<Box<Session>>, other: Uuid },
    Pass { end: End, memory: OwnedFd, terms: LoanTerms },
    Confirm,
}

/// Each with the node at which its step is due, and the loan as that node sees it.
#[derive(Default)]
pub struct LoanSetups(Vec<(usize, LoanId, Step)>);

impl LoanSetups {
    pub fn dial(&mut self, node: usize, id: LoanId, target: usize) {
        self.0.push((node, id, Step::Dial { target }));
    }

    pub fn forget_node(&mut self, node: usize) {
        self.0.retain(|setup| setup.0 != node);
    }
}

impl Cluster {
    /// Takes some steps, and says whether any was due. `pass` gives a loan to its rank, and says whether it could.
    pub fn step_loans(
        &mut self,
        now: Time,
        rng: &mut Rng,
        mut pass: impl FnMut(LoanId, End, OwnedFd, LoanTerms) -> bool,
    ) -> bool {
        let setups = std::mem::take(&mut self.loan_setups.0);
        let is_busy = !setups.is_empty();
        // A control loop passes loans in turn, and the data loop hears of them in the same order.
        let mut held_up = Vec::new();
        for (node, id, step) in setups {
            let is_in_turn = matches!(step, Step::Pass { .. } | Step::Confirm);
            if rng.u8(..3) == 0 || (is_in_turn && held_up.contains(&node)) {
                held_up.extend(is_in_turn.then_some(node));
                self.loan_setups.0.push((node, id, step));
                continue;
            }
            let (fails, router) = (rng.u8(..30) == 0, self.nodes[node].command(now).unwrap());
            let next = match step {
                Step::Confirm => {
                    router.loan_passed(id);
                    None
                }
                // The accepting daemon never learns of a connection that its control loop has dropped.
                Step::Connect { .. } if fails => None,
                _ if fails => {
                    router.loan_failed(id);
                    None
                }
                Step::Dial { target } => {
                    self.connect_loan(node, id, target, now, rng);
                    None
                }
                Step::Connect { end, session, other } => {
                    let (round_trip, keys) = (end.round_trip(), session.map(|it| it.into_keys()));
                    router.loan_connected(id, other, round_trip).map(|(memory, log_bytes)| {
                        let terms = LoanTerms { serial: id.serial, log_bytes, round_trip, keys };
                        Step::Pass { end, memory, terms }
                    })
                }
                Step::Pass { end, memory, terms } => {
                    let is_passed = pass(id, end, memory, terms);
                    if !is_passed {
                        router.loan_failed(id);
                    }
                    is_passed.then_some(Step::Confirm)
                }
            };
            self.loan_setups.0.extend(next.map(|step| (node, id, step)));
        }
        is_busy
    }

    fn connect_loan(&mut self, node: usize, id: LoanId, target: usize, now: Time, rng: &mut Rng) {
        if self.nodes[target].router().is_none() {
            return self.nodes[node].command(now).unwrap().loan_failed(id);
        }
        let (mut wire, ends) = Wire::new([node, target], self.wire_capacity, rng.fork());
        wire.is_lent = true;
        self.wires.push(wire);
        let mut sessions = self.encrypted.then(sessions).into_iter().flatten().map(Box::new);
        let sides = [(node, id, target), (target, id.reversed(), node)];
        for ((node, id, other), end) in sides.into_iter().zip(ends) {
            let (session, other) = (sessions.next(), self.nodes[other].incarnation);
            self.loan_setups.0.push((node, id, Step::Connect { end, session, other }));
        }
    }
}

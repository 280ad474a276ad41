//! Collectives on an intercommunicator, where data flows from each group to the other.
//!
//! Blocks go straight to their receivers. Everything else is combined within a group, crosses
//! between the two ranks 0 or to the root, and spreads within the other group.

use super::Planner;
use crate::ErrorKind::InvalidArgument;
use crate::buffer::Buffer;
use crate::collective::description::{Blocks, Collective, ROOT};
use crate::collective::schedule::Area;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{Group, PROC_NULL, Result};

/// What the `root` argument says about this rank.
enum InterRole {
    Root,
    Idle,
    /// In the other group than the root, whose world rank this is.
    Remote(usize),
}

impl Planner<'_> {
    /// The groups pass different roots and sizes, so fingerprints hold only what they share. The
    /// length of every message is still checked.
    pub fn plan_inter(&mut self, collective: &Collective, remote: &Group) -> Result<Fingerprint> {
        let team = self.locality.everybody();
        // Ranks that pass `PROC_NULL` know no size, so it cannot be in the fingerprint.
        self.may_stage =
            !matches!(collective, Collective::Bcast { .. } | Collective::Reduce { .. });
        let (leads, remote_leader) = (team.me == 0, remote.world_rank(0));
        Ok(match *collective {
            Collective::Barrier => {
                self.arrive_on(team, 0);
                self.swap_and_spread(Area::EMPTY, Area::EMPTY, remote_leader);
                Fingerprint::of(CallKind::Barrier)
            }
            Collective::Bcast { ref buffer, root } => {
                let data = self.s.adopt(buffer);
                match self.role(root, remote)? {
                    InterRole::Root => _ = self.s.send(remote_leader, data),
                    InterRole::Idle => {}
                    InterRole::Remote(root) => {
                        if leads {
                            self.s.recv_now(root, data);
                        }
                        self.bcast(0, data.into());
                    }
                }
                Fingerprint::of(CallKind::Bcast)
            }
            Collective::Gather { ref send, ref recv, root } => {
                self.rooted_transfers(send, recv, root, remote)?;
                Fingerprint::of(CallKind::Gather)
            }
            Collective::Scatter { ref send, ref recv, root } => {
                self.rooted_transfers(recv, send, root, remote)?;
                Fingerprint::of(CallKind::Scatter)
            }
            Collective::Allgather { ref send, ref recv } => {
                let mine = self.required(send)?;
                remote.world_ranks().for_each(|peer| _ = self.s.send(peer, mine));
                self.transfer_each(recv, remote)?;
                Fingerprint::of(CallKind::Allgather)
            }
            Collective::Alltoall { send: Some(ref send), ref recv } => {
                self.transfer_each(send, remote)?;
                self.transfer_each(recv, remote)?;
                Fingerprint::of(CallKind::Alltoall)
            }
            Collective::Reduce { ref send, ref recv, ref op, root } => {
                match self.role(root, remote)? {
                    InterRole::Root => {
                        let result = self.s.adopt(recv);
                        self.s.recv(remote_leader, result);
                    }
                    InterRole::Idle => {}
                    InterRole::Remote(root) => {
                        let source = self.operand(send, recv, op)?;
                        let ours = self.reduce_in_group(source);
                        if leads {
                            self.s.send(root, ours);
                        }
                    }
                }
                Fingerprint::of(CallKind::Reduce)
            }
            Collective::Allreduce { send: ref send @ Some(ref input), ref recv, ref op } => {
                self.check_length("recv", recv.len(), input.len(), "as send has")?;
                let source = self.operand(send, recv, op)?;
                let (ours, result) = (self.reduce_in_group(source), self.s.adopt(recv));
                self.swap_and_spread(ours, result, remote_leader);
                Fingerprint::of(CallKind::Allreduce).operation(op).bytes(input.len())
            }
            Collective::ReduceScatter { ref send, ref recv, counts, ref op } if send.is_some() => {
                let (input, shares, result) = self.shares(send, recv, counts, op)?;
                let [ours, theirs] = [(); 2].map(|()| self.s.scratch(input.len()));
                self.reduce(0, input, ours);
                self.swap_and_spread(ours, theirs, remote_leader);
                let at = self.total_of(shares, 0..team.me);
                self.s.copy(theirs.slice(at, result.len()), result);
                Fingerprint::of(CallKind::ReduceScatter).operation(op).bytes(input.len())
            }
            Collective::Alltoall { .. }
            | Collective::Allreduce { .. }
            | Collective::ReduceScatter { .. } => {
                let problem = "send cannot be in place on an intercommunicator";
                return Err(self.call.error(InvalidArgument, problem));
            }
            Collective::Scan { .. } | Collective::Exscan { .. } | Collective::Neighbors { .. } => {
                let problem = "an intercommunicator has no such collective";
                return Err(self.call.error(InvalidArgument, problem));
            }
        })
    }

    fn role(&self, root: usize, remote: &Group) -> Result<InterRole> {
        match root {
            ROOT => Ok(InterRole::Root),
            PROC_NULL => Ok(InterRole::Idle),
            _ => {
                self.check_rank("root", root, remote.size())?;
                Ok(InterRole::Remote(remote.world_rank(root)))
            }
        }
    }

    /// Where rank 0 has this group's result.
    fn reduce_in_group(&mut self, source: Area) -> Area {
        let input = if source.is_contiguous() { source } else { self.s.duplicate(source) };
        let leads = self.locality.everybody().me == 0;
        let output = if leads { self.s.scratch(input.len()) } else { Area::EMPTY };
        self.reduce(0, input, output);
        output
    }

    fn swap_and_spread(&mut self, ours: Area, theirs: Area, remote_leader: usize) {
        if self.locality.everybody().me == 0 {
            self.s.send(remote_leader, ours);
            self.s.recv_now(remote_leader, theirs);
        }
        self.bcast(0, theirs.into());
    }

    /// A gather or a scatter: the root transfers `all` blocks, and each rank of the other group its `own`.
    fn rooted_transfers<const OWN: bool, const ALL: bool>(
        &mut self,
        own: &Option<Buffer<OWN>>,
        all: &Blocks<Buffer<ALL>>,
        root: usize,
        remote: &Group,
    ) -> Result<()> {
        match self.role(root, remote)? {
            InterRole::Root => self.transfer_each(all, remote),
            InterRole::Idle => Ok(()),
            InterRole::Remote(root) => {
                self.required(own).map(|own| _ = self.s.transfer::<OWN>(root, own))
            }
        }
    }

    fn transfer_each<const R: bool>(
        &mut self,
        all: &Blocks<Buffer<R>>,
        remote: &Group,
    ) -> Result<()> {
        let blocks = self.blocks(all, remote.size())?;
        for (rank, peer) in remote.world_ranks().enumerate() {
            self.s.transfer::<R>(peer, self.s.slot(blocks, rank));
        }
        Ok(())
    }
}

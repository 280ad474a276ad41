//! `--map-by`, `--bind-to` and `--rank-by`, in the dialects of Open MPI and of Hydra.

use std::ffi::OsStr;
use std::path::PathBuf;

use rankwire_daemon::process::Unit;
use rankwire_device::limits::MAX_RANKS;
use rankwire_sys::affinity::parse_cpu_list;
use rustix::thread::CpuSet;

use super::values::{assignment, count, full_name, keyword, quoted, refusal};
use crate::failure::{Failure, Result, bail, failure};
use crate::run::binding::{CpuBinding, InTurn, Units};
use crate::run::extras::Extras;
use crate::run::{self, MapBy};

const UNITS: [(&str, Unit); 14] = [
    ("hwthread", Unit::HwThread),
    ("core", Unit::Core),
    ("l1cache", Unit::L1Cache),
    ("l2cache", Unit::L2Cache),
    ("l3cache", Unit::L3Cache),
    ("numa", Unit::Numa),
    ("numanode", Unit::Numa),
    ("socket", Unit::Socket),
    ("package", Unit::Socket),
    ("node", Unit::Machine),
    ("machine", Unit::Machine),
    ("board", Unit::Machine),
    ("none", Unit::Machine),
    ("slot", Unit::Machine),
];

/// What Hydra can bind to besides: the CPUs near a device, and caches beyond the third.
const UNSUPPORTED_UNITS: [&str; 10] =
    ["gpu", "pci", "ib", "en", "eth", "hfi", "hsn", "l4", "l5", "die"];

#[derive(Default)]
pub struct Mapping {
    pub policy: Option<Policy>,
    pub bind: Option<Bind>,
    order: Option<RankOrder>,
    pub ranks_per_node: Option<u32>,
    cores_per_rank: Option<u32>,
    /// For [`Policy::RankFile`] and [`Policy::Sequential`].
    pub file: Option<PathBuf>,
    /// Whether the nodes get equal numbers of ranks.
    spans_nodes: bool,
    /// Whether each rank gets one of the listed cores, and not all of them.
    is_ordered: bool,
    /// Set after the first program. A later one may add to its options, but one job has only one mapping.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    Slot,
    Node,
    Units(Units),
    /// `ppr:N:UNIT`.
    RanksPerUnit(u32, Unit),
    Sequential,
    RankFile,
}

#[derive(Clone, PartialEq)]
pub enum Bind {
    None,
    Units(Units),
    /// One hardware thread of each core, before a second of any.
    RoundRobin,
    Cpus(Vec<Vec<u32>>),
}

#[derive(Clone, Copy, PartialEq)]
enum RankOrder {
    Fill,
    ByNode,
    ByUnit,
}

const MAP_QUALIFIERS: &str = "pe pe-list file span ordered oversubscribe nooversubscribe nolocal \
    hwtcpus corecpus display inherit noinherit donotresolve";
const BIND_QUALIFIERS: &str = "ordered overload-allowed no-overload if-supported";

impl Mapping {
    pub fn set_ranks_per_node(&mut self, text: &str) -> Result<()> {
        set(&mut self.ranks_per_node, count(text, MAX_RANKS)?, self.is_fixed)
    }

    pub fn set_rank_file(&mut self, path: &OsStr) -> Result<()> {
        set(&mut self.file, path.into(), self.is_fixed)?;
        set(&mut self.policy, Policy::RankFile, self.is_fixed)
    }

    /// Takes `[POLICY][:QUALIFIER]...`.
    pub fn map_by(&mut self, text: &str, extras: &mut Extras) -> Result<()> {
        let mut parts = text.split(':').peekable();
        let first = parts.next_if(|first| !first.contains('=')).unwrap_or_default();
        let policy = match first.to_ascii_lowercase().as_str() {
            "" if text.is_empty() => bail!("it names no policy"),
            "" => None,
            "slot" => Some(Policy::Slot),
            "no" | "nod" | "node" => Some(Policy::Node),
            "seq" => Some(Policy::Sequential),
            "rankfile" => Some(Policy::RankFile),
            "ppr" => {
                let (Some(ranks), Some(name)) = (parts.next(), parts.next()) else {
                    bail!("write ppr:N:UNIT, as in ppr:2:socket");
                };
                Some(Policy::RanksPerUnit(count(ranks, MAX_RANKS)?, unit(name)?))
            }
            name => Some(Policy::Units(units(name, parts.next_if(|next| is_number(next)))?)),
        };
        // A rank file places every rank, so it wins wherever it stands.
        let policy = policy.filter(|_| self.policy != Some(Policy::RankFile));
        policy.map_or(Ok(()), |policy| set(&mut self.policy, policy, self.is_fixed))?;
        // Open MPI 4 puts commas between qualifiers, where no list or file name could own them.
        let has_own_commas = |part: &str| {
            ["pe-list=", "file="].iter().any(|start| part.to_ascii_lowercase().starts_with(start))
        };
        let mut qualifiers = parts
            .flat_map(|part| part.splitn(if has_own_commas(part) { 1 } else { usize::MAX }, ','));
        qualifiers.try_for_each(|qualifier| self.qualify(qualifier, extras))
    }

    fn qualify(&mut self, text: &str, extras: &mut Extras) -> Result<()> {
        let (name, value) = assignment(text);
        match full_name(name, MAP_QUALIFIERS)? {
            "pe" => set(&mut self.cores_per_rank, count(value, CpuSet::MAX_CPU)?, self.is_fixed)?,
            "pe-list" => set(&mut extras.cores, cpu_list(value)?, self.is_fixed)?,
            "file" => set(&mut self.file, value.into(), self.is_fixed)?,
            "span" => self.spans_nodes = true,
            "ordered" => self.is_ordered = true,
            "oversubscribe" => extras.forbids_oversubscription = false,
            "nooversubscribe" => extras.forbids_oversubscription = true,
            "nolocal" => extras.skips_launch_node = true,
            "hwtcpus" => extras.counts_hwthreads = true,
            "corecpus" => extras.counts_hwthreads = false,
            "display" => extras.reports_ranks = true,
            // The others have no effect here.
            _ => {}
        }
        Ok(())
    }

    /// Takes `UNIT[:COUNT][:QUALIFIER]...`, `rr` or `user:CPUS`.
    pub fn bind_to(&mut self, text: &str) -> Result<()> {
        if text.contains('=') {
            return Err(refusal("use --bind-to UNIT, or --cores-per-rank N"));
        }
        let mut parts = text.split([':', ',']).peekable();
        let bind = match parts.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "user" => {
                let cpus = |rank: &str| cpu_list(&rank.replace('+', ","));
                let lists: Vec<_> = parts.by_ref().map(cpus).collect::<Result<_>>()?;
                if lists.is_empty() {
                    bail!("list each rank's CPUs, as in user:0+1,2+3");
                }
                Some(Bind::Cpus(lists))
            }
            "rr" => Some(Bind::RoundRobin),
            "cpu-list" | "cpulist" => None,
            name => Some(match units(name, parts.next_if(|next| is_number(next)))? {
                Units { unit: Unit::Machine, .. } => Bind::None,
                units => Bind::Units(units),
            }),
        };
        // Ranks may always share a unit here, and Linux can always bind.
        for qualifier in parts {
            self.is_ordered |= full_name(qualifier, BIND_QUALIFIERS)? == "ordered";
        }
        bind.map_or(Ok(()), |bind| set(&mut self.bind, bind, self.is_fixed))
    }

    pub fn rank_by(&mut self, text: &str) -> Result<()> {
        let mut orders = vec![("fill", RankOrder::Fill), ("span", RankOrder::ByUnit)];
        orders.extend(UNITS.map(|(name, unit)| match (name, unit) {
            ("node", _) => (name, RankOrder::ByNode),
            (_, Unit::Machine | Unit::Core | Unit::HwThread) => (name, RankOrder::Fill),
            _ => (name, RankOrder::ByUnit),
        }));
        // In Open MPI 4, `fill` and `span` follow a unit.
        let last = text.split(':').try_fold(RankOrder::Fill, |_, part| keyword(part, &orders))?;
        set(&mut self.order, last, self.is_fixed)
    }

    pub fn across_nodes(&self) -> MapBy {
        let deals_to_nodes = self.policy == Some(Policy::Node) || self.spans_nodes;
        if deals_to_nodes { MapBy::Node } else { MapBy::Slot }
    }

    /// How many ranks each node is to get, where that does not depend on its CPUs.
    pub fn slots_of_every_node(&self) -> Option<u32> {
        match self.policy {
            Some(Policy::RanksPerUnit(ranks, Unit::Machine)) => self.ranks_per_node.or(Some(ranks)),
            _ => self.ranks_per_node,
        }
    }

    pub fn apply(self, args: &mut run::Args) {
        (args.map_by, args.ppn) = (self.across_nodes(), self.slots_of_every_node());
        args.cores_per_rank = self.cores_per_rank;
        let extras = &mut args.extras;
        match self.policy {
            Some(Policy::RanksPerUnit(ranks, unit)) => extras.slots_per_unit = Some((ranks, unit)),
            Some(Policy::Units(Units { unit: Unit::HwThread, .. })) => {
                extras.counts_hwthreads = true
            }
            _ => {}
        }
        extras.rank_by = match self.order {
            Some(RankOrder::ByNode) => Some(MapBy::Node),
            None if !self.spans_nodes => None,
            _ => Some(MapBy::Slot),
        };
        // A rank file has already bound the ranks.
        if extras.binding.is_none() || self.bind == Some(Bind::None) {
            extras.binding = Some(self.binding(extras));
        }
    }

    fn binding(&self, extras: &Extras) -> CpuBinding {
        let (mut domain, row) = match self.policy {
            Some(Policy::Units(units)) => (units, None),
            Some(Policy::RanksPerUnit(ranks, unit)) => (Units::one(unit), Some(ranks)),
            _ => (Units::one(Unit::Machine), None),
        };
        // `--map-by core` has always meant the same as `slot` here, which binds nothing.
        let by_core = self.policy == Some(Policy::Units(Units::one(Unit::Core)));
        let share = match (&self.bind, self.cores_per_rank) {
            (Some(Bind::None), _) => return CpuBinding::None,
            (Some(Bind::Cpus(lists)), _) => return CpuBinding::Cpus(lists.clone()),
            (Some(Bind::Units(Units { unit: Unit::HwThread, .. })), Some(count)) => {
                Units { unit: Unit::HwThread, count }
            }
            (_, Some(count)) => Units { unit: extras.core_unit(), count },
            (Some(Bind::Units(units)), None) => *units,
            (Some(Bind::RoundRobin), None) => {
                domain = Units::one(Unit::Core);
                Units::one(Unit::HwThread)
            }
            (None, None) if self.is_ordered => Units::one(extras.core_unit()),
            (None, None) if domain.unit != Unit::Machine && !by_core => domain,
            (None, None) if extras.cores.is_some() => Units::one(Unit::Machine),
            (None, None) => return CpuBinding::None,
        };
        let ranks_in_a_row = match self.order {
            Some(RankOrder::Fill) => row,
            Some(RankOrder::ByUnit) => Some(1),
            _ => row.or(Some(1)),
        };
        CpuBinding::InTurn(InTurn { share, domain, ranks_in_a_row })
    }
}

fn set<T: PartialEq>(field: &mut Option<T>, value: T, is_fixed: bool) -> Result<()> {
    if is_fixed && field.as_ref().is_some_and(|earlier| *earlier != value) {
        let instead = "all programs are placed and bound alike, but each may have its own --host";
        return Err(refusal(instead));
    }
    *field = Some(value);
    Ok(())
}

fn unit(name: &str) -> Result<Unit> {
    let mut name = name.to_ascii_lowercase();
    if UNSUPPORTED_UNITS.iter().any(|start| name.starts_with(start)) {
        let instead =
            "bind to numa, socket or l3cache, or list the CPUs with -bind-to user:0+1,2+3";
        return Err(refusal(instead));
    }
    // The same CPUs share a level's caches for data and for instructions.
    if let [b'l', _, b'd' | b'i' | b'u', ..] = name.as_bytes() {
        name.remove(2);
    }
    keyword(&name, &UNITS)
}

fn units(name: &str, number: Option<&str>) -> Result<Units> {
    let unit = unit(name)?;
    Ok(Units { unit, count: number.map_or(Ok(1), |number| count(number, CpuSet::MAX_CPU))? })
}

fn is_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn cpu_list(text: &str) -> Result<Vec<u32>> {
    parse_cpu_list(text).ok_or_else(|| not_a_cpu_list(text))
}

pub fn not_a_cpu_list(text: &str) -> Failure {
    failure!("{} is not a list such as 0-3,8 of numbers below {}", quoted(text), CpuSet::MAX_CPU)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mpiexec::parse;

    fn binding(options: &str) -> CpuBinding {
        let request = parse::command_line(options.split(' ').map(Into::into).collect()).unwrap();
        request.mapping.binding(&request.extras)
    }

    fn in_turn(
        (unit, count): (Unit, u32),
        domain: Unit,
        ranks_in_a_row: Option<u32>,
    ) -> CpuBinding {
        CpuBinding::InTurn(InTurn {
            share: Units { unit, count },
            domain: Units::one(domain),
            ranks_in_a_row,
        })
    }

    #[test]
    fn each_dialect_gives_the_binding_that_its_launcher_would() {
        use Unit::{Core, HwThread, L2Cache, Machine, Numa, Socket};
        for (options, expected) in [
            ("--map-by core", CpuBinding::None),
            ("--map-by ppr:2:node", CpuBinding::None),
            ("--map-by socket:PE=4 --bind-to none", CpuBinding::None),
            ("--map-by NUMA", in_turn((Numa, 1), Numa, Some(1))),
            ("--map-by pack --bind-to core:overload-allowed", in_turn((Core, 1), Socket, Some(1))),
            ("--map-by socket --bind-to core --rank-by core", in_turn((Core, 1), Socket, None)),
            ("--map-by ppr:2:socket:pe=3", in_turn((Core, 3), Socket, Some(2))),
            ("--npersocket 2", in_turn((Socket, 1), Socket, Some(2))),
            (
                "--map-by node:PE=2,oversubscribe --use-hwthread-cpus",
                in_turn((HwThread, 2), Machine, Some(1)),
            ),
            ("--cpu-set 0,2-3", in_turn((Machine, 1), Machine, Some(1))),
            ("--map-by pe-list=0,2:ordered", in_turn((Core, 1), Machine, Some(1))),
            ("-bind-to l2dcache:2", in_turn((L2Cache, 2), Machine, Some(1))),
            ("-bind-to rr", in_turn((HwThread, 1), Core, Some(1))),
            ("-bind-to user:0+2,1", CpuBinding::Cpus(vec![vec![0, 2], vec![1]])),
        ] {
            assert_eq!(binding(options), expected, "{options}");
        }
    }
}

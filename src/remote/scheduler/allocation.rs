//! The nodes that PBS, Grid Engine or LSF gave to the job that this process runs in.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::net::IpAddr;

use rankwire_daemon::cluster::{
    ListedHost, NodeAddress, parse_host_counts, parse_host_list, read_host_file,
};
use rankwire_device::join::RANK_VARIABLE;
use rankwire_sys::process::host_name;

use super::{Scheduler, variable};
use crate::failure::{ErrorContext, Failure, Result, bail};
use crate::remote::listen::resolve;

type Reader = fn(&OsStr) -> Result<Vec<ListedHost>>;

/// Each scheduler's variables, of which the first that is set counts. The schedulers are in Hydra's order.
const SOURCES: [(Scheduler, &[(&str, Reader)]); 3] = [
    (
        Scheduler::Lsf,
        &[("LSB_MCPU_HOSTS", counts), ("LSB_DJOB_HOSTFILE", file), ("LSB_HOSTS", names)],
    ),
    (Scheduler::GridEngine, &[("PE_HOSTFILE", file)]),
    (Scheduler::Pbs, &[("PBS_NODEFILE", file)]),
];

fn file(path: &OsStr) -> Result<Vec<ListedHost>> {
    Ok(read_host_file(path.as_ref())?)
}

fn counts(text: &OsStr) -> Result<Vec<ListedHost>> {
    parse_host_counts(&text.to_string_lossy()).map_err(Failure::new)
}

fn names(text: &OsStr) -> Result<Vec<ListedHost>> {
    parse_host_list(&text.to_string_lossy()).map_err(Failure::new)
}

pub struct Allocation {
    pub scheduler: Scheduler,
    /// At least one, and each with its slots.
    pub hosts: Vec<ListedHost>,
}

impl Allocation {
    /// As [`Allocation::from_environment`], but a rank has none: the slots are taken by its own job, and the
    /// scheduler's file may exist only on the first node.
    pub fn unless_in_a_rank() -> Result<Option<Allocation>> {
        if variable(RANK_VARIABLE).is_some() { Ok(None) } else { Allocation::from_environment() }
    }

    /// The allocation that this process runs in, if any.
    pub fn from_environment() -> Result<Option<Allocation>> {
        let found = SOURCES.iter().filter_map(|&(scheduler, variables)| {
            let (name, hosts) =
                variables.iter().find_map(|(name, read)| Some((name, read(&variable(name)?))))?;
            Some(Allocation::new(scheduler, name, hosts))
        });
        let found: Vec<Result<Allocation>> = found.collect();
        // A job that was submitted from another scheduler's job inherits its variables. Those name other
        // machines, or a file that is not here.
        let has_rivals = found.len() > 1;
        let doubt = |allocation: &Result<Allocation>| match allocation {
            Ok(allocation) if !has_rivals || allocation.this_machine().is_some() => 0,
            Err(_) => 1,
            Ok(_) => 2,
        };
        found.into_iter().min_by_key(doubt).transpose()
    }

    fn new(
        scheduler: Scheduler,
        source: &str,
        hosts: Result<Vec<ListedHost>>,
    ) -> Result<Allocation> {
        let remedy = format!(
            "name the hosts with --host or --hostfile, or unset {source} to run on this machine"
        );
        let mut hosts = (hosts
            .context(format!("cannot read the {scheduler} allocation from {source}")))
        .map_err(|failure| failure.hint(remedy))?;
        // A scheduler names a host once for each slot, even where that is once.
        for host in &mut hosts {
            host.entry.slots.get_or_insert(1);
        }
        Ok(Allocation { scheduler, hosts })
    }

    /// Whether all of `wanted` are among its nodes.
    pub fn holds(&self, wanted: &[ListedHost]) -> bool {
        wanted.iter().all(|host| self.find(host).is_some())
    }

    /// Gives the allocation's slots to those of `wanted` that state none.
    pub fn select(&self, mut wanted: Vec<ListedHost>) -> Result<Vec<ListedHost>> {
        let mut taken = HashSet::new();
        for host in &mut wanted {
            let Some(ListedHost { entry: allocated, .. }) = self.find(host) else { continue };
            if !taken.insert(&allocated.name) {
                bail!(
                    "node {} is given both by its short name and by its full name",
                    allocated.name
                );
            }
            host.entry.slots = host.entry.slots.or(allocated.slots);
        }
        Ok(wanted)
    }

    /// The node that `host` stands for.
    pub fn find(&self, host: &ListedHost) -> Option<&ListedHost> {
        self.named(&host.entry.name)
    }

    /// The one node that needs no command to reach it.
    pub fn own_node(&self) -> Option<&ListedHost> {
        // A job in a container may not know the name of the only node that it has.
        let is_unknown = |host: &&ListedHost| resolve(&host.entry.name).next().is_none();
        let only = self.hosts.first().filter(|_| self.hosts.len() == 1);
        self.this_machine().or_else(|| only.filter(is_unknown))
    }

    fn this_machine(&self) -> Option<&ListedHost> {
        let is_local = |host: &&ListedHost| NodeAddress::new(&host.entry.name, 0).is_local();
        self.named(&host_name().to_ascii_lowercase()).or_else(|| self.hosts.iter().find(is_local))
    }

    /// The node called `name`, or else the only one whose name differs from it just by having or lacking a domain.
    fn named(&self, name: &str) -> Option<&ListedHost> {
        let mut similar = self.hosts.iter().filter(|host| {
            is_short_for(name, &host.entry.name) || is_short_for(&host.entry.name, name)
        });
        (self.hosts.iter().find(|host| host.entry.name == name))
            .or_else(|| similar.next().filter(|_| similar.next().is_none()))
    }
}

fn is_short_for(short: &str, full: &str) -> bool {
    full.split_once('.').is_some_and(|(first, _)| first == short) && full.parse::<IpAddr>().is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_with_or_without_its_domain_unless_that_is_ambiguous() {
        let hosts = parse_host_list("a.example,b,c.one.example,c.two.example,a.example").unwrap();
        let allocation = Allocation { scheduler: Scheduler::Pbs, hosts };
        let found = |name| allocation.named(name).map(|host| &*host.spelling);
        assert_eq!(found("a"), Some("a.example"));
        assert_eq!(found("b.example"), Some("b"));
        assert_eq!(found("c.two.example"), Some("c.two.example"));
        assert_eq!([found("c"), found("a.other.example"), found("ab")], [None; 3]);
    }
}

//! Which of a machine's CPUs share a core, a cache, a NUMA node or a socket. A CPU is one hardware thread.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::{fmt, fs, io};

use rankwire_sys::affinity::{CpuMask, parse_cpu_list};
use serde::{Deserialize, Serialize};

const SYSFS_CPUS: &str = "/sys/devices/system/cpu";

/// A part of a machine that holds one or more CPUs, from the largest to the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Unit {
    Machine,
    Socket,
    Numa,
    L3Cache,
    L2Cache,
    L1Cache,
    Core,
    HwThread,
}

const UNITS: usize = Unit::HwThread as usize + 1;

/// The CPUs that a process may use, with those that share a unit next to each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Topology {
    /// For each CPU and each [`Unit`], the number of one CPU that stands for all those in that unit.
    cpus: Vec<[u32; UNITS]>,
    /// How many threads can run at once, which a cgroup's quota can make fewer than the CPUs.
    parallelism: u32,
}

impl Topology {
    /// That of this process, within its affinity mask.
    pub fn of_this_process() -> io::Result<Topology> {
        Ok(Topology::read(SYSFS_CPUS.as_ref(), &CpuMask::of_this_thread()?.cpus(), parallelism()))
    }

    /// That of the CPUs `allowed`, from a folder laid out like `/sys/devices/system/cpu`.
    ///
    /// Containers and virtual machines hide parts of it. A missing core is taken to be one CPU, a missing L1 or L2
    /// cache the core, a missing L3 cache or NUMA node the socket, and a missing socket the machine.
    pub fn read(sysfs: &Path, allowed: &[u32], parallelism: u32) -> Topology {
        let leaders = |unit| leaders(sysfs, allowed, unit);
        let [sockets, numa, l3, l2, l1, cores] =
            [Unit::Socket, Unit::Numa, Unit::L3Cache, Unit::L2Cache, Unit::L1Cache, Unit::Core]
                .map(leaders);
        let units_of = |&cpu: &u32| {
            let or = |leaders: &HashMap<u32, u32>, other| *leaders.get(&cpu).unwrap_or(&other);
            let (socket, core) = (or(&sockets, allowed[0]), or(&cores, cpu));
            [0, socket, or(&numa, socket), or(&l3, socket), or(&l2, core), or(&l1, core), core, cpu]
        };
        let mut cpus: Vec<_> = allowed.iter().map(units_of).collect();
        cpus.sort_unstable();
        Topology { cpus, parallelism }
    }

    /// Each `unit` as the numbers of its CPUs.
    pub fn units(&self, unit: Unit) -> Vec<Vec<u32>> {
        let (mut units, mut index_of) = (Vec::<Vec<u32>>::new(), BTreeMap::new());
        for cpu in &self.cpus {
            let index = *index_of.entry(cpu[unit as usize]).or_insert(units.len());
            units.resize(units.len().max(index + 1), Vec::new());
            units[index].push(cpu[Unit::HwThread as usize]);
        }
        units
    }

    /// How many `unit`s can be busy at once. At least one.
    pub fn count(&self, unit: Unit) -> u32 {
        (self.units(unit).len() as u32).min(self.parallelism).max(1)
    }

    /// The part that holds only the CPUs `numbers`, in their order.
    pub fn restricted_to(&self, numbers: &[u32]) -> Topology {
        let find = |&number| self.cpus.iter().find(|cpu| cpu[Unit::HwThread as usize] == number);
        Topology { cpus: numbers.iter().filter_map(find).copied().collect(), ..*self }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Unit::Machine => "machine",
            Unit::Socket => "socket",
            Unit::Numa => "NUMA node",
            Unit::L3Cache => "L3 cache",
            Unit::L2Cache => "L2 cache",
            Unit::L1Cache => "L1 cache",
            Unit::Core => "core",
            Unit::HwThread => "hardware thread",
        })
    }
}

/// How many cores this process can keep busy, given its affinity mask and any cgroup quota.
pub fn core_count() -> u32 {
    // The same as `Topology::count`, without reading of the other units.
    let allowed = CpuMask::of_this_thread().map_or(Vec::new(), |mask| mask.cpus());
    let cores = leaders(SYSFS_CPUS.as_ref(), &allowed, Unit::Core);
    let leads_its_core = |cpu: &&u32| cores.get(cpu).is_none_or(|leader| leader == *cpu);
    (allowed.iter().filter(leads_its_core).count() as u32).clamp(1, parallelism())
}

fn parallelism() -> u32 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as u32)
}

/// For each CPU whose `unit` is known, the first allowed CPU in that unit. Each unit is read once.
fn leaders(sysfs: &Path, allowed: &[u32], unit: Unit) -> HashMap<u32, u32> {
    let mut leaders = HashMap::new();
    for &cpu in allowed {
        if !leaders.contains_key(&cpu) {
            let members = sharers(&sysfs.join(format!("cpu{cpu}")), unit).unwrap_or_default();
            leaders.extend(members.into_iter().map(|member| (member, cpu)));
        }
    }
    leaders
}

/// The CPUs that share `unit` with the CPU whose folder this is.
fn sharers(folder: &Path, unit: Unit) -> Option<Vec<u32>> {
    let read = |path: &Path| fs::read_to_string(path).ok();
    let cache = |level: &str| {
        let mut caches = (0..).map(|index| folder.join(format!("cache/index{index}")));
        // Level 1 has two caches, for data and for instructions, and the same CPUs share both.
        let found =
            caches.find(|cache| read(&cache.join("level")).is_none_or(|it| it.trim() == level));
        Some(found?.join("shared_cpu_list"))
    };
    let list = match unit {
        Unit::Machine | Unit::HwThread => return None,
        Unit::Socket => folder.join("topology/core_siblings_list"),
        Unit::Numa => {
            let is_node =
                |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with("node");
            fs::read_dir(folder).ok()?.flatten().find(is_node)?.path().join("cpulist")
        }
        Unit::L3Cache => cache("3")?,
        Unit::L2Cache => cache("2")?,
        Unit::L1Cache => cache("1")?,
        Unit::Core => folder.join("topology/thread_siblings_list"),
    };
    parse_cpu_list(&read(&list)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two sockets that take the cores in turn, each with one NUMA node, one L3 cache and two cores of two threads.
    fn interleaved_sysfs() -> tempfile::TempDir {
        let sysfs = tempfile::tempdir().unwrap();
        for cpu in 0..8 {
            let core = format!("{},{}\n", cpu % 4, cpu % 4 + 4);
            let socket = ["0,2,4,6\n", "1,3,5,7\n"][cpu % 2];
            let files = [
                ("topology/thread_siblings_list", core.as_str()),
                ("topology/core_siblings_list", socket),
                (["node0/cpulist", "node1/cpulist"][cpu % 2], socket),
                ("cache/index0/level", "1\n"),
                ("cache/index0/shared_cpu_list", &core),
                ("cache/index1/level", "3\n"),
                ("cache/index1/shared_cpu_list", socket),
            ];
            for (name, text) in files {
                let path = sysfs.path().join(format!("cpu{cpu}/{name}"));
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
        }
        sysfs
    }

    const ALL: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

    #[test]
    fn the_cores_of_one_socket_are_next_to_each_other_however_they_are_numbered() {
        let topology = Topology::read(interleaved_sysfs().path(), &ALL, 8);
        for unit in [Unit::Core, Unit::L1Cache, Unit::L2Cache] {
            assert_eq!(topology.units(unit), [[0, 4], [2, 6], [1, 5], [3, 7]], "{unit}");
        }
        for unit in [Unit::Socket, Unit::Numa, Unit::L3Cache] {
            assert_eq!(topology.units(unit), [[0, 4, 2, 6], [1, 5, 3, 7]], "{unit}");
        }
        assert_eq!((topology.count(Unit::Core), topology.count(Unit::HwThread)), (4, 8));
    }

    #[test]
    fn an_affinity_mask_and_a_quota_lower_the_counts() {
        let sysfs = interleaved_sysfs();
        let masked = Topology::read(sysfs.path(), &[2, 4, 6], 3);
        assert_eq!(masked.units(Unit::Core), [vec![2, 6], vec![4]]);
        assert_eq!(masked.count(Unit::Socket), 1);
        assert_eq!(Topology::read(sysfs.path(), &ALL, 3).count(Unit::Core), 3);
    }

    #[test]
    fn without_sysfs_each_cpu_is_a_core_of_one_socket() {
        let topology = Topology::read("/nonexistent".as_ref(), &[3, 5], 2);
        assert_eq!(topology.units(Unit::Core), [[3], [5]]);
        assert_eq!(topology.units(Unit::Numa), [[3, 5]]);
    }

    #[test]
    fn the_quick_count_of_cores_agrees_with_the_topology() {
        assert_eq!(core_count(), Topology::of_this_process().unwrap().count(Unit::Core));
    }
}

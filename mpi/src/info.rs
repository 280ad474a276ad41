//! Info objects: ordered lists of keys and values.

use std::sync::{LazyLock, OnceLock};

use parking_lot::Mutex;

use crate::abi::abi;
use crate::args::{self, Ptr, Text};
use crate::error::{Result, ensure, error};
use crate::object::{Handle, HandlePtr, Object, ObjectEntry, handle_kind, table};

type KeyAndValue = (Vec<u8>, Vec<u8>);

#[derive(Default)]
pub struct Info(Mutex<Vec<KeyAndValue>>);

handle_kind!(Info, "info object", Info, info_null);

impl Object for Info {
    table!(Info, Info);

    fn predefined(handle: u32) -> Option<&'static ObjectEntry<Self>> {
        static ENTRY: OnceLock<ObjectEntry<Info>> = OnceLock::new();
        let entry = || ENTRY.get_or_init(|| ObjectEntry::predefined(handle, ENVIRONMENT.clone()));
        (handle == abi().info_env).then(entry)
    }
}

impl Clone for Info {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().clone()))
    }
}

impl<K: Into<Vec<u8>>, V: Into<Vec<u8>>> FromIterator<(K, V)> for Info {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(Mutex::new(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect()))
    }
}

/// How the process was started. It is read once, and from the launcher's variables rather than from the job, so
/// that it is the same before and after `MPI_Init`.
static ENVIRONMENT: LazyLock<Info> = LazyLock::new(Info::read_environment);

impl Info {
    fn read_environment() -> Self {
        let mut words = std::env::args_os().map(|word| word.into_encoded_bytes());
        let command = words.next().unwrap_or_default();
        let mut pairs = vec![("command", command), ("argv", words.collect::<Vec<_>>().join(&b' '))];
        if let Ok(directory) = std::env::current_dir() {
            pairs.push(("wdir", directory.into_os_string().into_encoded_bytes()));
        }
        let (size, node) = rankwire_engine::size_and_node();
        pairs.extend([("maxprocs", size.into()), ("host", node.into())]);
        pairs.retain(|(_, value)| (1..abi().max_info_val as usize).contains(&value.len()));
        pairs.into_iter().collect()
    }

    pub fn value(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.0.lock().iter().find(|pair| pair.0 == key).map(|pair| pair.1.clone())
    }

    pub fn insert(&self, key: &[u8], value: &[u8]) {
        let mut pairs = self.0.lock();
        match pairs.iter_mut().find(|pair| pair.0 == key) {
            Some(pair) => pair.1 = value.to_vec(),
            None => pairs.push((key.to_vec(), value.to_vec())),
        }
    }
}

/// The pairs of an info argument, of which `MPI_INFO_NULL` has none.
pub fn pairs(info: Handle<Info>) -> Result<Vec<KeyAndValue>> {
    Ok(info.optional()?.map(|info| info.0.lock().clone()).unwrap_or_default())
}

pub fn hints(info: Handle<Info>) -> Result<Vec<(String, String)>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(pairs(info)?.iter().map(|(key, value)| (text(key), text(value))).collect())
}

fn checked_key(key: &Text) -> Result<&[u8]> {
    let (key, limit) = (key.bytes()?, abi().max_info_key as usize);
    ensure!((1..=limit).contains(&key.len()), InfoKey, "a key has 1 to {limit} bytes");
    Ok(key)
}

pub fn create(info: HandlePtr<Info>) -> Result {
    info.create(Info::default())
}

pub fn create_env(info: HandlePtr<Info>) -> Result {
    info.create(ENVIRONMENT.clone())
}

pub fn dup(info: Handle<Info>, copy: HandlePtr<Info>) -> Result {
    copy.create(Info::clone(&*info.get()?))
}

pub fn set(info: Handle<Info>, key: Text, value: Text) -> Result {
    let (info, value, limit) = (info.get()?, value.bytes()?, abi().max_info_val as usize);
    ensure!(value.len() <= limit, InfoValue, "a value has at most {limit} bytes");
    info.insert(checked_key(&key)?, value);
    Ok(())
}

pub fn delete(info: Handle<Info>, key: Text) -> Result {
    let (info, key) = (info.get()?, checked_key(&key)?);
    let mut pairs = info.0.lock();
    let index = pairs.iter().position(|pair| pair.0 == key);
    pairs.remove(index.ok_or_else(|| error!(InfoNokey, "no key \"{}\"", key.escape_ascii()))?);
    Ok(())
}

fn look_up(info: Handle<Info>, key: Text, flag: Ptr<i32>) -> Result<Option<Vec<u8>>> {
    let value = info.get()?.value(checked_key(&key)?);
    flag.set_flag(value.is_some())?;
    Ok(value)
}

pub fn get(info: Handle<Info>, key: Text, max_len: i32, value: Text, flag: Ptr<i32>) -> Result {
    args::natural("length", max_len)?;
    if let Some(found) = look_up(info, key, flag)? {
        value.set(&found, max_len.saturating_add(1))?;
    }
    Ok(())
}

pub fn get_string(
    info: Handle<Info>,
    key: Text,
    capacity: Ptr<i32>,
    value: Text,
    flag: Ptr<i32>,
) -> Result {
    args::natural("length", capacity.get()?)?;
    let Some(found) = look_up(info, key, flag)? else { return Ok(()) };
    value.set(&found, capacity.get()?)?;
    capacity.set_len(found.len() + 1)
}

pub fn get_valuelen(info: Handle<Info>, key: Text, len: Ptr<i32>, flag: Ptr<i32>) -> Result {
    look_up(info, key, flag)?.map_or(Ok(()), |found| len.set_len(found.len()))
}

pub fn get_nkeys(info: Handle<Info>, count: Ptr<i32>) -> Result {
    count.set_len(info.get()?.0.lock().len())
}

pub fn get_nthkey(info: Handle<Info>, n: i32, key: Text) -> Result {
    let info = info.get()?;
    let pairs = info.0.lock();
    let pair = usize::try_from(n).ok().and_then(|n| pairs.get(n));
    let pair = pair.ok_or_else(|| error!(Arg, "there is no key {n} among {}", pairs.len()))?;
    key.set(&pair.0, abi().max_info_key + 1).map(drop)
}

//! Labels and file names that depend on who wrote the output.

use std::ffi::OsString;

use jiff::{Timestamp, ZonedDateTime};
use rankwire_daemon::protocol::StdStream;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Template(pub Vec<TemplatePart>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    Text(OsString),
    Rank,
    NodeIndex,
    NodeName,
    /// Unknown, and so 0, in the name of a file, which is made before the rank starts.
    Pid,
    /// `out` or `err`.
    Stream,
    /// Seconds since 1970.
    UnixTime,
    /// The launcher's date and time, as `ctime` writes them.
    LocalTime,
}

/// One stream of one rank.
pub struct StreamOrigin<'a> {
    pub rank: usize,
    pub node: u32,
    pub node_name: &'a str,
    pub pid: u32,
    pub stream: StdStream,
}

pub fn literal(text: impl Into<OsString>) -> TemplatePart {
    TemplatePart::Text(text.into())
}

impl Template {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn fill(&self, origin: &StreamOrigin) -> OsString {
        let fill = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => text.clone(),
            TemplatePart::Rank => origin.rank.to_string().into(),
            TemplatePart::NodeIndex => origin.node.to_string().into(),
            TemplatePart::NodeName => origin.node_name.into(),
            TemplatePart::Pid => origin.pid.to_string().into(),
            TemplatePart::Stream => ["out", "err"][origin.stream as usize].into(),
            TemplatePart::UnixTime => Timestamp::now().as_second().to_string().into(),
            TemplatePart::LocalTime => {
                ZonedDateTime::now().strftime("%a %b %e %T %Y").to_string().into()
            }
        };
        self.0.iter().map(fill).collect()
    }
}

//! The Chrome trace format, written one event at a time.

use std::io::{self, Write};

use serde::Serialize;

/// A thread of a process, to the viewer. A process is a node here.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Track {
    pub pid: u32,
    pub tid: u64,
}

/// What the viewer shows of an event that is clicked on.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Details<'a> {
    Name {
        name: &'a str,
    },
    Place {
        sort_index: u64,
    },
    Call {
        #[serde(skip_serializing_if = "Option::is_none")]
        location: Option<&'a str>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        unfinished: bool,
    },
    Message {
        peer: u32,
        tag: i32,
        bytes: u64,
    },
    Access {
        target: u32,
        offset: i64,
        bytes: u64,
    },
}

#[derive(Default, Serialize)]
struct ChromeEvent<'a> {
    ph: &'a str,
    cat: &'a str,
    name: &'a str,
    pid: u32,
    tid: u64,
    ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bp: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Details<'a>>,
}

impl<'a> ChromeEvent<'a> {
    fn new(ph: &'a str, cat: &'a str, name: &'a str, track: Track, at_nanos: u64) -> Self {
        let Track { pid, tid } = track;
        Self { ph, cat, name, pid, tid, ts: micros(at_nanos), ..Self::default() }
    }
}

fn micros(nanos: u64) -> f64 {
    nanos as f64 / 1000.0
}

pub(super) struct Json<W> {
    out: W,
    separator: &'static [u8],
    arrows: u64,
}

impl<W: Write> Json<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(br#"{"displayTimeUnit":"ns","traceEvents":["#)?;
        Ok(Self { out, separator: b"\n", arrows: 0 })
    }

    fn write(&mut self, event: &ChromeEvent<'_>) -> io::Result<()> {
        self.out.write_all(std::mem::replace(&mut self.separator, b",\n"))?;
        Ok(serde_json::to_writer(&mut self.out, event)?)
    }

    /// Names and places the `process` or the `thread` of a track.
    pub fn label(&mut self, part: &str, track: Track, name: &str, place: u64) -> io::Result<()> {
        let name = ("name", Details::Name { name });
        let place = ("sort_index", Details::Place { sort_index: place });
        [name, place].into_iter().try_for_each(|(property, details)| {
            let property = format!("{part}_{property}");
            let event = ChromeEvent::new("M", "", &property, track, 0);
            self.write(&ChromeEvent { args: Some(details), ..event })
        })
    }

    pub fn slice(
        &mut self,
        category: &'static str,
        name: &str,
        track: Track,
        nanos: std::ops::Range<u64>,
        details: Details<'_>,
    ) -> io::Result<()> {
        let (dur, args) = (Some(micros(nanos.end - nanos.start)), Some(details));
        let event = ChromeEvent::new("X", category, name, track, nanos.start);
        self.write(&ChromeEvent { dur, args, ..event })
    }

    /// An arrow between the slices that enclose two points.
    pub fn arrow(&mut self, from: (Track, u64), to: (Track, u64)) -> io::Result<()> {
        self.arrows += 1;
        let id = Some(self.arrows);
        let end = |ph, (track, at)| ChromeEvent::new(ph, "message", "message", track, at);
        self.write(&ChromeEvent { id, ..end("s", from) })?;
        self.write(&ChromeEvent { id, bp: Some("e"), ..end("f", to) })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(b"\n]}\n")?;
        self.out.flush()
    }
}

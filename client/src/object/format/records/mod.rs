//! Long lists of structs or tuples, whose items say only once what they are.
//!
//! ```text
//! | RECORDS | length | first item | records: u64 | template: u32 | odd template: u32 | the records | the rest |
//! ```
//!
//! A *record* is an item without the headers of its structs and short tuples, and without the tags of its floats and
//! bytes. Its other parts are values like any other. What it leaves out is its *template*, which has [`TAGGED`] in the
//! place of each such value. The list says where its template is among those in the message's trailer.
//!
//! The sender takes the template from the first record, and the receiver checks its own type against it there. For each
//! later record they only compare a [signature](super::signature), so it costs about what it would in a format that
//! checks nothing.
//!
//! The first item of another shape ends the records. It has been written as one by then, so it gets the odd template, and
//! the items after it are ordinary values.
//!
//! A receiver that meets an odd record, or whose type has another shape, [expands](expand) the message into ordinary
//! values, and starts again.

pub(super) mod expand;
mod part;
pub(super) mod read;
pub(super) mod write;

use super::tags::UNPACKED;

const TAGGED: u8 = UNPACKED;

//! Long lists of structs or tuples, whose items say only once what they are.
//!
//! ```text
//! | RECORDS | length | first item | records: u64 | template: u64 | the records | any other items |
//! ```
//!
//! A *record* is an item without the headers of its structs and short tuples, and without the tags of its floats and
//! bytes. Its other parts are values like any other. What it leaves out is its *template*, which has [`TAGGED`] in the
//! place of each such value. The list says where its template is among those in the message's trailer.
//!
//! The sender takes the template from the first record, and the receiver checks its own type against it there. For each
//! later record they only compare a [signature](super::signature), so it costs no more than in a format that checks nothing.
//!
//! A receiver whose type has another shape [expands](expand) the message into ordinary values, and starts again.

pub(super) mod expand;
pub(super) mod read;
pub(super) mod write;

use super::tags::UNPACKED;

const TAGGED: u8 = UNPACKED;

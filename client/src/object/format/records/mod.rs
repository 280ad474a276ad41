//! Lists of structs, tuples or variants with data, whose items say only once what they are.
//!
//! ```text
//! a list:        | RECORDS | length | ordinary items | a run, or a broken one |
//! a run:         | RUN | template: u24 | a record for each item that is left |
//! a broken run:  | BROKEN_RUN | break: u24 | records | the odd record | ordinary items |
//! a choice:      | CHOICE | template: u24 | a record |
//! ```
//!
//! A *record* is a value without the headers of its structs and short tuples, and without the tags of its floats and
//! bytes. Its other parts are values with tags. What it leaves out is its *template*, which has [`TAGGED`] in the place of
//! each such value. The templates are in the message's trailer, and are numbered from 0.
//!
//! A `Some` or a variant with data differs from one record to the next. So it is a *choice*: a record of its own, whose
//! template starts with what it is.
//!
//! The sender takes a template from the first record that has it, and the receiver checks its own type against it there.
//! For each later record they only compare a [signature](super::signature), so it costs about what it would in a format
//! that checks nothing.
//!
//! An *odd* item, which has another shape than those before it, breaks a run. That is known only once it has been written
//! as a record. The *break* stands among the templates, so that no byte has to move. It holds the run's template, the number
//! of its records, and the odd template. A receiver that meets one, or whose type has another shape, [expands](expand) the
//! message into ordinary values, and starts again.

pub(super) mod expand;
pub(super) mod read;
pub(super) mod write;

use super::tags::UNPACKED;

const TAGGED: u8 = UNPACKED;

//! Short paths to the types that most parts use.

pub use crate::buffer::{Element, Region};
pub use crate::call::Call;
pub use crate::progress::Counter;
pub use crate::protocol::Mode;
pub use crate::request::{Completer, Handle};

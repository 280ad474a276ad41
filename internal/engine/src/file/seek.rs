//! Setting the view, and moving the two file pointers that count in it.

use super::{File, FileView};
use crate::call::Call;
use crate::protocol::fingerprint::{CallKind, Fingerprint};
use crate::{ErrorKind, Layout, Result};

/// Where to move a file pointer, in elements of the view.
#[derive(Clone, Copy, Debug)]
pub enum Seek {
    Start(u64),
    Current(i64),
    End(i64),
}

impl File {
    /// This rank's own pointer.
    pub fn position(&self) -> u64 {
        self.state.lock().position
    }

    /// Moves this rank's own pointer, and returns where it now is.
    pub fn seek(&self, to: Seek) -> Result<u64> {
        self.check_random_access()?;
        let (view, position) = {
            let state = self.state.lock();
            (state.view.clone(), state.position)
        };
        let position = self.resolve(to, &view, position)?;
        self.state.lock().position = position;
        Ok(position)
    }

    /// The pointer that all ranks share.
    pub fn shared_position(&self) -> Result<u64> {
        self.check_open()?;
        self.shared.advance(0)
    }

    fn resolve(&self, to: Seek, view: &FileView, position: u64) -> Result<u64> {
        let target = match to {
            Seek::Start(offset) => i128::from(offset),
            Seek::Current(by) => i128::from(position) + i128::from(by),
            Seek::End(by) => i128::from(view.end(self.size()?)) + i128::from(by),
        };
        if !(0..=i64::MAX.into()).contains(&target) {
            let cause = format!("{to:?} leads to the impossible offset {target}");
            return Err(self.error(ErrorKind::InvalidArgument, cause));
        }
        Ok(target as u64)
    }

    /// Moves the shared pointer from where it is, and returns that. No other rank may be using it.
    fn replace_shared(&self, target: impl FnOnce(u64) -> Result<u64>) -> Result<(u64, u64)> {
        let old = self.shared.advance(0)?;
        let new = target(old)?;
        self.shared.advance(new.wrapping_sub(old))?;
        Ok((old, new))
    }

    /// With no displacement, the view begins where the shared pointer is. `strict` holds the layout to MPI's rules.
    /// `representation` identifies the conversion that transfers will bring, on which ranks must agree; 0 is none.
    pub fn set_view(
        &self,
        displacement: Option<u64>,
        element: &Layout,
        layout: &Layout,
        representation: u64,
        strict: bool,
        call: Call,
    ) -> Result<()> {
        let ranks = self.after_collective_calls(call)?;
        let order = if strict { self.check_order(layout) } else { Ok(()) };
        let mine = self.check_view(displacement.unwrap_or(0), element, layout).and(order);
        let element_bytes = element.size();
        let step = Fingerprint::of(CallKind::SetView).bytes(element_bytes);
        let all = ranks.exchange(step, mine.map(|()| representation), call)?;
        if let Some(other) = all.iter().position(|theirs| *theirs != all[0]) {
            let cause =
                format!("ranks 0 and {other} gave their views different data representations");
            return Err(self.error(ErrorKind::CollectiveMismatch, cause));
        }
        let old =
            ranks.on_leader(CallKind::SetView, call, || Ok(self.replace_shared(|_| Ok(0))?.0))?;
        let displacement = displacement.map_or_else(|| self.byte_offset(old), Ok)?;
        let primitive = element.element().or(layout.element());
        let mut state = self.state.lock();
        state.view = FileView { displacement, element_bytes, layout: layout.clone(), primitive };
        state.position = 0;
        Ok(())
    }

    /// MPI's rules for the blocks of a filetype, which this library does not need.
    fn check_order(&self, layout: &Layout) -> Result<()> {
        let Some(blocks) = layout.footprint(0, layout.size()) else { return Ok(()) };
        let (mut previous, mut goes_backwards) = (0, false);
        if !blocks.is_ascending() {
            blocks.for_each_block(0..blocks.size(), |start, _| {
                goes_backwards |= start < std::mem::replace(&mut previous, start);
            });
        }
        let problem = if blocks.span().start < 0 {
            "has a negative displacement"
        } else if goes_backwards {
            "goes backwards"
        } else if !blocks.is_ascending() && self.access.write {
            "overlaps itself in a file that is open for writing"
        } else {
            return Ok(());
        };
        let cause = format!("the view's filetype {problem}, which --strict refuses");
        Err(self.error(ErrorKind::InvalidArgument, cause))
    }

    fn check_view(&self, displacement: u64, element: &Layout, layout: &Layout) -> Result<()> {
        let (element_bytes, element) = (element.size(), element.element());
        if layout.conflicts_with(element) {
            let (viewed, described) = (element.name(), layout.element().name());
            let cause = format!("a view of {viewed} cannot have a layout of {described}");
            return Err(self.error(ErrorKind::TypeMismatch, cause));
        }
        let (size, lowest) = (layout.size(), layout.span(1).map_or(0, |span| span.start));
        if element_bytes == 0 || !size.is_multiple_of(element_bytes) {
            let cause = format!(
                "a view's layout of {size} bytes is not made of whole {element_bytes}-byte elements"
            );
            return Err(self.error(ErrorKind::InvalidCount, cause));
        }
        let first = i128::from(displacement) + lowest as i128;
        if !(0..=i64::MAX.into()).contains(&first) {
            let cause = format!("a view cannot begin at byte {first}");
            return Err(self.error(ErrorKind::InvalidArgument, cause));
        }
        Ok(())
    }

    pub fn seek_shared(&self, to: Seek, call: Call) -> Result<u64> {
        let ranks = self.after_all_calls(call)?;
        let words = match to {
            Seek::Start(offset) => [0, offset],
            Seek::Current(by) => [1, by as u64],
            Seek::End(by) => [2, by as u64],
        };
        let fingerprint =
            Fingerprint::of(CallKind::SeekShared).list(words.map(|word| word as usize));
        ranks.confirm(fingerprint, self.check_random_access(), call)?;
        let view = self.state.lock().view.clone();
        ranks.on_leader(CallKind::SeekShared, call, || {
            Ok(self.replace_shared(|old| self.resolve(to, &view, old))?.1)
        })
    }

    /// The displacement, the size of an element and the layout.
    pub fn view(&self) -> (u64, usize, Layout) {
        let FileView { displacement, element_bytes, layout, .. } = self.state.lock().view.clone();
        (displacement, element_bytes, layout)
    }

    /// The byte of the file at which this element of the view begins.
    pub fn byte_offset(&self, offset: u64) -> Result<u64> {
        let view = &self.state.lock().view;
        if view.layout.size() == 0 {
            return Ok(view.displacement);
        }
        let invalid = |cause| self.error(ErrorKind::InvalidArgument, cause);
        Ok(view.locate(offset, 1).map_err(invalid)?.span().start as u64)
    }
}

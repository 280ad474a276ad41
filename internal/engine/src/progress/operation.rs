//! The table of operations in flight, and what happens when one completes or its owner lets go.

use rankwire_device::Envelope;

use super::State;
use crate::buffer::HeldBuffer;
use crate::matcher::{ANY_PEER, Pattern};
use crate::raw::Element;
use crate::{Error, ErrorKind, Group, PROC_NULL, Result, Status};

pub(crate) type OperationId = u32;

/// Something whose destructor may be user code, and so must not run under the engine's lock.
pub(crate) type DeferredDrop = Box<dyn Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// An unused entry of the table.
    Free,
    /// A send that waits for credit, for room in a ring, or behind another.
    Queued,
    /// An eager send that is partly written.
    Streaming,
    /// A send whose envelope has gone, under this transfer number.
    Offered(u32),
    /// A synchronous send to the rank itself that waits for its receive.
    SelfSynchronous,
    /// A receive in the matcher.
    Posted,
    /// A receive that is matched, and whose data is on its way.
    Receiving,
    /// A collective.
    Task,
    /// Work that the application will report.
    External,
    /// Work that a thread of the library will report, such as file I/O.
    Background,
    /// A fetch-and-add on another node.
    Counting,
    /// Numbered in order of completion.
    Complete(u64),
}

impl Stage {
    #[inline]
    pub fn is_sending(self) -> bool {
        matches!(
            self,
            Stage::Queued | Stage::Streaming | Stage::Offered(_) | Stage::SelfSynchronous
        )
    }

    #[inline]
    pub fn is_receiving(self) -> bool {
        matches!(self, Stage::Posted | Stage::Receiving)
    }
}

/// Who hears of the completion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A blocking call or a handle, which looks for itself.
    Caller,
    /// The completed list of a set, under the set's own key.
    List { list: u32, key: usize },
    /// The collective with this operation.
    Task(OperationId),
    /// The operation is freed when it completes.
    Nobody,
}

pub(crate) struct Operation {
    pub stage: Stage,
    pub owner: Owner,
    /// A world rank. A receive holds what it asks for here and in `envelope` until it is matched.
    pub peer: u32,
    pub envelope: Envelope,
    pub element: Element,
    pub buffer: HeldBuffer,
    /// Sends: bytes in the message. Receives: the same, once matched.
    pub len: u64,
    pub moved: u64,
    /// Sends: bytes that the receiver has asked for so far.
    pub cleared: u64,
    pub synchronous: bool,
    /// A receive that allocates its buffer when it is matched.
    pub grows: bool,
    /// A collective's receive that takes a message whatever the size in its fingerprint.
    pub ignores_size: bool,
    pub scope: Option<u32>,
    pub error: Option<Error>,
    /// Owns the memory of a request that was dropped.
    pub keep: Option<DeferredDrop>,
    /// The ranks whose death a wildcard receive reports.
    pub listeners: Option<Group>,
}

/// How an operation ended. A truncated receive has both a status and an error.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Outcome {
    pub status: Status,
    pub error: Option<Error>,
}

impl Outcome {
    /// Of an operation that had nothing to wait for.
    pub(crate) const AT_ONCE: Self = Self { status: Status::of_bytes(0), error: None };

    #[inline]
    pub fn into_result(self) -> Result<Status> {
        self.error.map_or(Ok(self.status), Err)
    }
}

impl Operation {
    pub fn free() -> Self {
        Self {
            stage: Stage::Free,
            owner: Owner::Nobody,
            peer: ANY_PEER,
            envelope: Envelope::default(),
            element: Element::BYTES,
            len: 0,
            buffer: HeldBuffer::nothing(),
            moved: 0,
            cleared: 0,
            synchronous: false,
            grows: false,
            ignores_size: false,
            scope: None,
            error: None,
            keep: None,
            listeners: None,
        }
    }

    #[inline]
    pub fn pattern(&self) -> Pattern {
        Pattern::of(self.peer, &self.envelope)
    }

    /// When it completed, if it has.
    #[inline]
    pub fn order(&self) -> Option<u64> {
        if let Stage::Complete(order) = self.stage { Some(order) } else { None }
    }

    /// The status's source is a world rank.
    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        let source = if self.peer == ANY_PEER { PROC_NULL } else { self.peer as usize };
        let Envelope { tag, fingerprint, .. } = self.envelope;
        Outcome {
            status: Status { source, tag, bytes: self.len as usize, fingerprint },
            error: self.error.clone(),
        }
    }
}

/// The requests of one `Comm::scope`.
pub(crate) struct ScopeTally {
    pub unfinished: usize,
    /// What completed up to here belongs to an earlier scope with the same number.
    began: u64,
    /// The first failure among requests that nobody waited for.
    pub error: Option<Error>,
}

impl State {
    #[inline]
    pub fn operation(&self, id: OperationId) -> &Operation {
        &self.operations[id as usize]
    }

    #[inline]
    pub(super) fn operation_mut(&mut self, id: OperationId) -> &mut Operation {
        &mut self.operations[id as usize]
    }

    #[inline]
    pub fn is_complete(&self, id: OperationId) -> bool {
        self.operation(id).order().is_some()
    }

    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        stage: Stage,
        owner: Owner,
        peer: u32,
        envelope: Envelope,
        buffer: HeldBuffer,
    ) -> (OperationId, &mut Operation) {
        self.begin_lazily(stage, owner, peer, envelope, || buffer)
    }

    /// A buffer that is made last goes from registers into its entry, rather than through the stack.
    #[inline(always)]
    pub(super) fn begin_lazily(
        &mut self,
        stage: Stage,
        owner: Owner,
        peer: u32,
        envelope: Envelope,
        buffer: impl FnOnce() -> HeldBuffer,
    ) -> (OperationId, &mut Operation) {
        self.unfinished += 1;
        if stage.is_sending() {
            self.unfinished_sends += 1;
        }
        let (id, operation) = self.operations.allocate();
        let buffer = buffer();
        (operation.stage, operation.owner, operation.peer) = (stage, owner, peer);
        (operation.len, operation.moved, operation.cleared) = (buffer.len() as u64, 0, 0);
        (operation.synchronous, operation.grows, operation.ignores_size) = (false, false, false);
        operation.envelope = envelope;
        operation.buffer.replace_plain(buffer);
        (id, operation)
    }

    /// The next number in the order of completion.
    #[inline]
    pub fn next_order(&mut self) -> u64 {
        self.completions += 1;
        self.completions
    }

    /// From here on the operation's buffer is not touched.
    #[inline(always)]
    pub(super) fn complete(&mut self, id: OperationId) {
        let order = self.next_order();
        self.unfinished -= 1;
        self.news += 1;
        let operation = self.operation_mut(id);
        let (owner, scope, peer) = (operation.owner, operation.scope, operation.peer);
        if std::mem::replace(&mut operation.stage, Stage::Complete(order)).is_sending() {
            self.unfinished_sends -= 1;
        }
        if let Some(tally) = scope.and_then(|scope| self.scopes.get_mut(scope as usize)) {
            tally.unfinished -= 1;
        }
        self.observed.heard_from(peer);
        match owner {
            Owner::Caller => {}
            Owner::List { list, key } => self.lists[list as usize].push_back((order, key)),
            Owner::Task(task) => self.tasks.mark_ready(task),
            Owner::Nobody => self.free_detached(id),
        }
    }

    pub(super) fn fail(&mut self, id: OperationId, error: Error) {
        let operation = self.operation_mut(id);
        operation.error = Some(error);
        operation.len = 0;
        self.complete(id);
    }

    /// Frees a complete operation that nobody looked at.
    #[inline(always)]
    fn free_detached(&mut self, id: OperationId) {
        let operation = self.operation(id);
        if operation.error.is_some() || operation.keep.is_some() {
            self.record_detached_error(id);
        }
        self.operations.free(id);
    }

    #[cold]
    fn record_detached_error(&mut self, id: OperationId) {
        let operation = &mut self.operations[id as usize];
        self.litter.extend(operation.keep.take());
        let Some(error) =
            operation.error.take().filter(|error| error.kind() != ErrorKind::Cancelled)
        else {
            return;
        };
        if let Some(tally) = operation.scope.and_then(|scope| self.scopes.get_mut(scope as usize))
            && operation.order() > Some(tally.began)
        {
            tally.error.get_or_insert(error);
        }
    }

    /// Frees a complete operation.
    #[inline(always)]
    pub fn take(&mut self, id: OperationId) -> Outcome {
        let outcome = self.operation(id).outcome();
        self.operations.free(id);
        outcome
    }

    /// Frees an operation if it has succeeded. The status's source is a world rank.
    #[inline(always)]
    pub fn take_success(&mut self, id: OperationId) -> Option<Status> {
        let operation = self.operation(id);
        (operation.order().is_some() && operation.error.is_none()).then(|| self.take(id).status)
    }

    /// Takes the bytes that a complete growing receive allocated.
    pub fn take_bytes(&mut self, id: OperationId) -> Vec<u8> {
        std::mem::replace(&mut self.operation_mut(id).buffer, HeldBuffer::nothing()).into_vec()
    }

    /// Lets an operation finish alone. `keep` is dropped when it has.
    #[inline(always)]
    pub fn detach(&mut self, id: OperationId, keep: Option<DeferredDrop>) {
        let operation = self.operation_mut(id);
        operation.owner = Owner::Nobody;
        operation.keep = keep;
        if self.is_complete(id) {
            self.free_detached(id);
        }
    }

    /// Cancels a receive that is not matched, or a send of which nothing has left. Anything else goes on.
    pub fn cancel(&mut self, id: OperationId) {
        let operation = self.operation(id);
        match (operation.stage, operation.peer) {
            (Stage::Posted, _) => self.matcher.unpost(id),
            (Stage::Queued, peer) => {
                let len = operation.len;
                self.route(peer).unqueue(id);
                self.route(peer).sent.uncount(len);
                // The sends behind it may have the credit that it lacked.
                self.add_to_backlog(peer);
                self.owes_look = true;
            }
            _ => return,
        }
        self.fail(id, Error::new(ErrorKind::Cancelled, "the request was cancelled"));
    }

    /// Ends the engine's use of the caller's memory, at once: a receive is cancelled or its data discarded, and a send
    /// goes on from a copy.
    pub fn return_buffer(&mut self, id: OperationId) {
        let is_open = self.failure.is_none();
        let operation = self.operation_mut(id);
        match operation.stage {
            Stage::Posted => self.cancel(id),
            Stage::Receiving => operation.buffer = HeldBuffer::nothing(),
            // A closed engine moves no more data.
            stage if stage.is_sending() && is_open => {
                match std::mem::replace(&mut operation.buffer, HeldBuffer::nothing())
                    .into_owned("an abandoned send")
                {
                    Ok(copy) => operation.buffer = copy,
                    Err(error) => self.close(error),
                }
            }
            _ => {}
        }
    }

    /// Gives up on an operation whose memory the caller is about to reuse.
    pub fn abandon(&mut self, id: OperationId) {
        self.return_buffer(id);
        self.detach(id, None);
    }

    pub fn begin_scope(&mut self) -> u32 {
        self.scopes.insert(ScopeTally { unfinished: 0, began: self.completions, error: None })
            as u32
    }

    /// Counts an operation towards the end of a scope.
    #[inline]
    pub fn enlist(&mut self, id: OperationId, scope: u32) {
        self.operation_mut(id).scope = Some(scope);
        if !self.is_complete(id) {
            self.scopes[scope as usize].unfinished += 1;
        }
    }

    /// Ends the engine's use of all memory that a scope lent, and gives the first error that nobody saw.
    pub fn end_scope(&mut self, scope: u32) -> Option<Error> {
        let tally = self.scopes.remove(scope as usize);
        if tally.unfinished > 0 {
            for id in self.unfinished_where(|operation| operation.scope == Some(scope)) {
                self.operation_mut(id).scope = None;
                self.return_buffer(id);
            }
        }
        tally.error
    }

    pub fn unfinished_where(&self, wanted: impl Fn(&Operation) -> bool) -> Vec<OperationId> {
        let unfinished =
            self.operations.iter().filter(|(_, operation)| operation.order().is_none());
        unfinished
            .filter(|(_, operation)| wanted(operation))
            .map(|(id, _)| id as OperationId)
            .collect()
    }

    pub fn set_owner(&mut self, id: OperationId, owner: Owner) {
        self.operation_mut(id).owner = owner;
    }

    /// Starts an operation that [`State::end_external`] completes.
    pub fn begin_external(&mut self, stage: Stage) -> OperationId {
        self.externals += 1;
        self.begin(stage, Owner::Caller, ANY_PEER, Envelope::default(), HeldBuffer::nothing()).0
    }

    pub fn end_external(&mut self, id: OperationId, result: Result<Status>) {
        self.externals -= 1;
        self.conclude(id, result.map(|status| status.bytes as u64));
    }

    /// Completes an operation that has no peer, with a count of bytes or an error.
    pub(super) fn conclude(&mut self, id: OperationId, result: Result<u64>) {
        match result {
            Ok(len) => {
                self.operation_mut(id).len = len;
                self.complete(id);
            }
            Err(error) => self.fail(id, error),
        }
    }
}

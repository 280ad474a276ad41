//! Probes, and the messages that matched probes take.

use parking_lot::Mutex;
use rankwire_engine::Call;

use crate::abi::abi;
use crate::args::Ptr;
use crate::comm::Communicator;
use crate::datatype::{Items, lend};
use crate::errhandler::HandlerOwner;
use crate::error::{Error, Result};
use crate::object::{Handle, HandlePtr, Object, Ref, handle_kind, table};
use crate::p2p;
use crate::request::{Finish, Request, RequestKind};
use crate::status::{Status, StatusPtr};

pub struct Message {
    raw: Mutex<Option<rankwire_engine::Message>>,
    comm: Ref<Communicator>,
}

handle_kind!(Message, "message", Request, message_null);

impl Object for Message {
    table!(Message, Message);
}

/// A call with no `flag` blocks. A call with a `message` is a matched probe, which takes what it finds.
pub fn probe(
    call: Call,
    flag: Option<Ptr<i32>>,
    message: Option<HandlePtr<Message>>,
    source: i32,
    tag: i32,
    comm: Handle<Communicator>,
    status: StatusPtr,
) -> Result {
    let (comm, blocks) = (comm.get()?, flag.is_none());
    message.map_or(Ok(()), HandlePtr::clear)?;
    let found = match (p2p::pattern(&comm, source, tag)?, message) {
        ((None, _), _) => {
            message.map_or(Ok(()), |message| message.write(Handle::new(abi().message_no_proc)))?;
            Some(Status::from_proc_null())
        }
        ((Some(source), tag), None) => {
            comm.raw()?.probe(source, tag, blocks.then_some(call))?.as_ref().map(Status::of_message)
        }
        ((Some(source), tag), Some(message)) => {
            let raw = comm.raw()?.mprobe(source, tag, blocks.then_some(call))?;
            let found = raw.as_ref().map(|raw| Status::of_message(&raw.status()));
            if raw.is_some() {
                message.create(Message { raw: Mutex::new(raw), comm })?;
            }
            found
        }
    };
    flag.map_or(Ok(()), |flag| flag.set_flag(found.is_some()))?;
    found.map_or(Ok(()), |found| status.set(found))
}

pub fn mrecv(call: Call, finish: Finish, items: Items, message: HandlePtr<Message>) -> Result {
    let handle = message.read()?;
    finish.require()?;
    if handle.value() == abi().message_no_proc {
        message.clear()?;
        return finish.with(Request::new(None, RequestKind::ProcNull, HandlerOwner::Default), call);
    }
    let taken = handle.get()?;
    let owner = HandlerOwner::Comm(taken.comm.clone());
    let owned = |error: Error| error.owned_by(owner.clone());
    let region = items.region().map_err(owned)?;
    let raw = taken.raw.lock().take().ok_or_else(|| handle.invalid())?;
    taken.withdraw()?;
    message.clear()?;
    let operation = raw.start_recv(lend(region)).map_err(|error| owned(error.into()))?;
    finish.with(Request::new(operation, RequestKind::Receive, owner), call)
}

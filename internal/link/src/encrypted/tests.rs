use std::cell::RefCell;
use std::os::fd::AsFd;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankwire_sys::memory::{SharedMemory, create_sealed_file};

use super::*;
use crate::secure::tests::sessions;

/// One direction of a connection.
#[derive(Default)]
struct Pipe {
    bytes: Vec<u8>,
    /// A write that would leave more than this unread is cut short.
    capacity: usize,
    has_ended: bool,
    reads: usize,
    writes: usize,
}

type SharedPipe = Rc<RefCell<Pipe>>;
type Stream = EncryptedStream<SharedPipe>;

impl LinkStream for SharedPipe {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        let mut pipe = self.borrow_mut();
        pipe.writes += 1;
        let count = sources[0].len().min(pipe.capacity - pipe.bytes.len());
        sources[0].append_to(count, &mut pipe.bytes);
        if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pipe = self.borrow_mut();
        pipe.reads += 1;
        assert!(!buffer.is_empty(), "a read of nothing looks like the stream's end");
        let count = scatter(&pipe.bytes, 0, piece, buffer);
        pipe.bytes.drain(..count);
        if count > 0 || pipe.has_ended { Ok(count) } else { Err(io::ErrorKind::WouldBlock.into()) }
    }
}

/// A sender, a receiver, and what is between them.
fn connected(capacity: usize) -> (Stream, Stream, SharedPipe) {
    let pipe = Rc::new(RefCell::new(Pipe { capacity, ..Pipe::default() }));
    let [sender, receiver] =
        sessions().map(|session| EncryptedStream::new(pipe.clone(), session.into_keys()));
    (sender, receiver, pipe)
}

fn send_whole(stream: &mut Stream, bytes: &[u8]) {
    assert_eq!(stream.send(&[SendSlice::Private(bytes)]).unwrap(), bytes.len());
    stream.flush().unwrap();
}

fn receive(stream: &mut Stream, most: usize) -> Result<Vec<u8>, io::ErrorKind> {
    let mut buffer = vec![0; most];
    let count = stream.receive(Span::EMPTY, &mut buffer).map_err(|error| error.kind())?;
    Ok(buffer[..count].to_vec())
}

fn shared_memory(bytes: usize) -> SharedMemory {
    SharedMemory::map(create_sealed_file(bytes).unwrap().as_fd(), bytes).unwrap()
}

#[test]
fn send_only_seals_and_its_records_leave_in_one_write() {
    let (mut sender, _, pipe) = connected(usize::MAX);
    let taken = sender.send(&[SendSlice::Private(&vec![7; 1 << 20])]).unwrap();
    assert_eq!((taken, pipe.borrow().writes), (BATCH_RECORDS * SENT_PLAIN_BYTES, 0));
    sender.flush().unwrap();
    let sealed = taken + BATCH_RECORDS * RECORD_OVERHEAD_BYTES;
    assert_eq!((pipe.borrow().bytes.len(), pipe.borrow().writes), (sealed, 1));
}

#[test]
fn the_longest_record_is_taken_although_none_is_sent() {
    let (mut sender, mut receiver, pipe) = connected(usize::MAX);
    let plain = vec![7; 3 * (MAX_RECORD_BYTES - RECORD_OVERHEAD_BYTES)];
    sender.sealer.seal(&plain, &mut pipe.borrow_mut().bytes);
    assert!(receive(&mut receiver, 1 << 20).unwrap() == plain);
}

#[test]
fn input_counts_as_buffered_only_if_it_needs_no_read() {
    let (mut sender, mut receiver, pipe) = connected(usize::MAX);
    for text in ["one", "two", "three"] {
        send_whole(&mut sender, text.as_bytes());
    }
    let last_byte = pipe.borrow_mut().bytes.pop().unwrap();
    assert!(!receiver.holds_input());
    for (text, is_more_buffered) in [("on", true), ("e", true), ("two", false)] {
        assert_eq!(receive(&mut receiver, text.len()).unwrap(), text.as_bytes());
        assert_eq!(receiver.holds_input(), is_more_buffered, "after {text}");
    }
    assert_eq!(pipe.borrow().reads, 1);
    assert_eq!(receive(&mut receiver, 9), Err(io::ErrorKind::WouldBlock));
    pipe.borrow_mut().bytes.push(last_byte);
    assert_eq!(receive(&mut receiver, 9).unwrap(), b"three");
}

#[test]
fn a_changed_record_never_reaches_the_destination_and_fails_the_stream_for_good() {
    for position in [1, 2, 301, 302, 317] {
        let (mut sender, mut receiver, pipe) = connected(usize::MAX);
        send_whole(&mut sender, &[7; 300]);
        send_whole(&mut sender, &[8; 300]);
        pipe.borrow_mut().bytes[position] ^= 1;
        for _ in 0..2 {
            let mut buffer = [1; 600];
            let error = receiver.receive(Span::EMPTY, &mut buffer).unwrap_err();
            assert_eq!((error.kind(), buffer), (io::ErrorKind::InvalidData, [1; 600]));
        }
    }
}

#[test]
fn a_record_with_no_room_for_contents_is_forged() {
    for length in [0, 15, 16] {
        let (_, mut receiver, pipe) = connected(usize::MAX);
        pipe.borrow_mut().bytes = [&[0, length][..], &[0; 16]].concat();
        assert_eq!(receive(&mut receiver, 9), Err(io::ErrorKind::InvalidData));
    }
}

#[test]
fn the_end_is_zero_between_records_and_an_error_within_one() {
    for (rest, expected) in [(&[][..], Ok(vec![])), (&[0], Err(io::ErrorKind::UnexpectedEof))] {
        let (mut sender, mut receiver, pipe) = connected(usize::MAX);
        send_whole(&mut sender, b"last");
        pipe.borrow_mut().bytes.extend(rest);
        pipe.borrow_mut().has_ended = true;
        assert_eq!(receive(&mut receiver, 9).unwrap(), b"last");
        assert_eq!(receive(&mut receiver, 9), expected);
    }
}

#[test]
fn short_messages_keep_the_buffers_small() {
    let (mut sender, mut receiver, _) = connected(usize::MAX);
    assert_eq!(sender.outgoing.capacity() + sender.incoming.len(), 0);
    for _ in 0..1000 {
        send_whole(&mut sender, &[7; 110]);
        assert_eq!(receive(&mut receiver, 200).unwrap(), [7; 110]);
    }
    assert!(sender.outgoing.capacity() <= 256 && receiver.incoming.len() <= FIRST_READ_BYTES);
}

fn lengths() -> impl Strategy<Value = usize> {
    prop_oneof![1..300usize, 4_070..4_100usize, 65_270..65_310usize, 1..200_000usize]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn bytes_arrive_in_order_however_sources_writes_and_reads_are_cut(
        source_lengths in prop::collection::vec(lengths(), 1..6),
        capacity in prop_oneof![lengths(), Just(usize::MAX)],
        piece_bytes in prop_oneof![Just(0), lengths()],
        buffer_bytes in lengths(),
    ) {
        const TOTAL: usize = 400_000;
        let (mut sender, mut receiver, pipe) = connected(capacity);
        let data: Vec<u8> = (0..TOTAL).map(|index| (index % 251) as u8).collect();
        let memory = shared_memory(1 << 20);
        let (shared, piece) = (memory.span(0, TOTAL), memory.span(TOTAL, piece_bytes));
        shared.write(&data);
        let (mut sent, mut received, mut buffer) = (0, Vec::new(), vec![0; buffer_bytes]);
        while received.len() < TOTAL {
            let (mut sources, mut start) = (Vec::new(), sent);
            for (index, length) in source_lengths.iter().enumerate() {
                let length = (TOTAL - start).min(*length);
                sources.extend((length > 0).then(|| match index % 2 {
                    0 => SendSlice::Shared(shared.slice(start, length)),
                    _ => SendSlice::Private(&data[start..][..length]),
                }));
                start += length;
            }
            let outcome = if sent < TOTAL { sender.send(&sources) } else { sender.flush().map(|()| 0) };
            sent += outcome.unwrap_or(0);

            let was_buffered = receiver.holds_input();
            let count = receiver.receive(piece, &mut buffer).unwrap_or_else(|error| {
                assert_eq!((error.kind(), was_buffered), (io::ErrorKind::WouldBlock, false));
                0
            });
            if count < piece_bytes + buffer_bytes {
                prop_assert!(pipe.borrow().bytes.is_empty() && !receiver.holds_input());
            }
            piece.slice(0, count.min(piece_bytes)).append_to(&mut received);
            received.extend_from_slice(&buffer[..count.saturating_sub(piece_bytes)]);
        }
        prop_assert!(received == data);
        prop_assert!(sender.outgoing.capacity().max(receiver.incoming.len()) <= MAX_BUFFER_BYTES);
    }
}

use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use rankwire_device::Span;

use super::*;
use crate::stream::{LinkStream, SendSlice, scatter};

const LOG_BYTES: usize = 1 << 20;

type Pipe = Arc<Mutex<VecDeque<u8>>>;

/// Takes and gives at most `step` bytes in a call.
struct TestStream {
    incoming: Pipe,
    outgoing: Pipe,
    step: usize,
}

impl LinkStream for TestStream {
    fn send(&mut self, sources: &[SendSlice<'_>]) -> io::Result<usize> {
        let mut bytes = Vec::new();
        sources
            .iter()
            .for_each(|it| it.append_to(it.len().min(self.step - bytes.len()), &mut bytes));
        self.outgoing.lock().unwrap().extend(&bytes);
        Ok(bytes.len())
    }

    fn receive(&mut self, piece: Span<'_>, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pipe = self.incoming.lock().unwrap();
        let (front, _) = pipe.as_slices();
        let count = scatter(&front[..front.len().min(self.step)], 0, piece, buffer);
        pipe.drain(..count);
        if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}

/// A rank's end, and its daemon's view of the same memory.
struct Side {
    end: LoanEnd,
    memory: LoanMemory,
    outgoing: Pipe,
}

fn pair(step: usize) -> [Side; 2] {
    let pipes: [Pipe; 2] = Default::default();
    [0, 1].map(|side| {
        let (memory, file) = LoanMemory::create(LOG_BYTES).unwrap();
        let (incoming, outgoing) = (pipes[side].clone(), pipes[1 - side].clone());
        let stream = Box::new(TestStream { incoming, outgoing: outgoing.clone(), step });
        let end = LoanEnd::new(stream, LoanMemory::open(file.as_fd(), LOG_BYTES).unwrap());
        Side { end, memory, outgoing }
    })
}

fn payload(number: usize, len: usize) -> Vec<u8> {
    vec![number as u8; len]
}

fn bytes_of(span: Span<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    span.append_to(&mut bytes);
    bytes
}

impl Side {
    fn send(&mut self, number: usize, len: usize) -> Result<(), Refusal> {
        let header = Header::new(Kind::Eager, 0, number as u32, len as u64);
        self.end.log(header, |place| place.write(&payload(number, len)))?;
        self.end.write(|_, _, _| None).unwrap();
        Ok(())
    }

    /// Takes what has come, acknowledges it if that is due, and gives the numbers of the messages.
    fn receive(&mut self) -> io::Result<Vec<usize>> {
        let mut numbers = Vec::new();
        while self.end.read(false, |_| None)? > 0 {
            while let Some(Frame { header, payload: FramePayload::Buffered(bytes) }) =
                self.end.take()?
            {
                assert!(bytes_of(bytes) == payload(header.transfer as usize, header.len as usize));
                numbers.extend(
                    (header.kind() == Some(Kind::Eager)).then_some(header.transfer as usize),
                );
            }
        }
        self.end.write(|_, _, _| None).map(|_| numbers)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_was_taken_and_what_is_replayed_are_all_that_was_logged(
        steps in prop::collection::vec((prop_oneof![0..300usize, 0..=MAX_PAYLOAD_BYTES], 0..12u8), 1..120),
        step in 5_000..200_000usize,
    ) {
        let ([mut sender, mut receiver], mut arrived) = (pair(step), Vec::new());
        for (number, &(len, action)) in steps.iter().enumerate() {
            let is_full = sender.send(number, len).is_err();
            if is_full || action < 2 {
                arrived.extend(receiver.receive().unwrap());
            }
            if is_full || action == 0 {
                sender.receive().unwrap();
            }
            if is_full {
                prop_assert_eq!(sender.send(number, len), Ok(()), "a full log is acknowledged");
            }
        }
        sender.memory.seal();
        receiver.memory.seal();
        prop_assert_eq!(sender.send(0, 0), Err(Refusal::Sealed));
        prop_assert!(receiver.receive().unwrap_or_default().is_empty());
        let taken = receiver.memory.taken().frames();
        let replayed = sender.memory.replay(|number, header, bytes| {
            if number.since(taken).is_some() {
                assert!(bytes_of(bytes) == payload(header.transfer as usize, header.len as usize));
                arrived.push(header.transfer as usize);
            }
        });
        prop_assert_eq!((replayed, arrived), (Ok(()), Vec::from_iter(0..steps.len())));
    }

    #[test]
    fn noise_on_the_connection_is_an_error(noise in prop::collection::vec(1..=u8::MAX, HEAD_BYTES..200)) {
        let [sender, mut receiver] = pair(1_000);
        sender.outgoing.lock().unwrap().extend(noise);
        prop_assert!(receiver.receive().is_err());
    }

    #[test]
    fn a_log_that_its_rank_has_overwritten_is_refused(noise in prop::collection::vec(1..=u8::MAX, 200)) {
        let [mut sender, _receiver] = pair(1_000);
        (0..3).for_each(|number| sender.send(number, 10).unwrap());
        sender.memory.log(HEAD_BYTES + 10, noise.len()).write(&noise);
        let mut frames = 0;
        prop_assert!(sender.memory.replay(|_, _, _| frames += 1).is_err());
        prop_assert_eq!(frames, 1);
    }
}

#[test]
fn a_borrowed_buffer_is_returned_once_the_peer_has_all_of_it() {
    let [mut sender, mut receiver] = pair(50_000);
    let mut source = Vec::from_iter((0..200_000u32).map(|index| (index % 251) as u8));
    let mut target = vec![0; source.len()];
    let (from, to) = (Span::of(&mut source), Span::of(&mut target));
    for part in 0..2 {
        let header = Header::new(Kind::Borrowed, 0, 7, 100_000);
        sender.end.log_borrowed(header, part * 100_000, part == 1).unwrap();
    }
    sender.end.write(|_, at, len| Some(from.slice(at, len))).unwrap();
    for part in 0..2 {
        while !matches!(
            receiver.end.take().unwrap(),
            Some(Frame { payload: FramePayload::Placed, .. })
        ) {
            let place = |_: &Header| Some(to.slice(part * 100_000, 100_000));
            assert!(receiver.end.read(true, place).unwrap() > 0);
        }
        receiver.end.write(|_, _, _| None).unwrap();
        sender.receive().unwrap();
        assert_eq!(sender.end.poll_returned(), (part == 1).then_some(7));
    }
    assert!(source == target);
}

#[test]
fn only_a_near_peer_that_sends_little_at_a_time_is_topped_up_late() {
    let kibibytes_until_report = |len, window_bytes, is_near| {
        let [mut sender, mut receiver] = pair(usize::MAX);
        receiver.memory.set_window(rankwire_device::Credit { bytes: window_bytes, envelopes: 8 });
        let is_reported = |&number: &usize| {
            sender.send(number, len).unwrap();
            receiver.receive().unwrap();
            sender.receive().unwrap();
            receiver.end.is_report_due(is_near)
        };
        (1..1_000).find(is_reported).map(|messages| (messages * len) >> 10)
    };
    assert_eq!(kibibytes_until_report(32 << 10, 4 << 20, true), Some(2 << 10));
    assert_eq!(kibibytes_until_report(128 << 10, 4 << 20, true), Some(1 << 10));
    assert_eq!(kibibytes_until_report(32 << 10, 1 << 20, true), Some(256));
    assert_eq!(kibibytes_until_report(32 << 10, 4 << 20, false), Some(1 << 10));
}

#[test]
fn counts_of_frames_and_credit_survive_wrapping() {
    let cost = rankwire_device::Credit { bytes: 1_001, envelopes: 1 };
    let mut taken = Taken::default();
    for _ in 0..25_000 {
        let later = (0..200).fold(taken, |taken, _| taken.with_frame(cost));
        assert_eq!(
            later.spent_since(taken),
            rankwire_device::Credit { bytes: 200_200, envelopes: 200 }
        );
        assert_eq!(later.frames().since(taken.frames()), Some(200));
        assert_eq!(taken.frames().since(later.frames()), None);
        taken = later;
    }
}

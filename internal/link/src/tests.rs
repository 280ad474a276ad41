//! The link and its timers, stepped by hand.

use std::time::Duration;

use rankwire_device::{Departure, Header, Kind};

use crate::wire::*;
use crate::*;

const PIECE: u32 = 128 << 10;
const LIMITS: SilenceLimits =
    SilenceLimits { warn_after: Duration::from_secs(4), dead_after: Duration::from_secs(60) };

fn head(header: Header) -> FrameHead {
    FrameHead { job: [0; 16], source: 0, replayed: 0, header }
}

fn push(link: &mut Link, kind: Kind, transfer: u32, piece: Option<u32>) {
    let piece_ref = piece.map(|piece| PieceRef { job: 1, local_rank: 0, piece, length: PIECE });
    link.queue.push(
        &head(Header::new(kind, 1, transfer, 0)),
        piece_ref.map_or(FrameBody::NONE, FrameBody::Piece),
    );
}

/// What the link writes in one call.
fn written(link: &mut Link, now: Time) -> Vec<u8> {
    let mut bytes = Vec::new();
    if link.prepare(now) {
        link.gather(|part| {
            match part {
                WritePart::Bytes(part) => bytes.extend(part),
                WritePart::Piece(piece_ref, offset) => {
                    bytes.resize(bytes.len() + piece_ref.length as usize - offset, 0)
                }
            }
            true
        });
        link.wrote(bytes.len());
    }
    bytes
}

/// The transfers of the frames that `bytes` holds whole, and the pieces that they acknowledge.
fn taken(link: &mut Link, mut bytes: &[u8]) -> Result<(Vec<u32>, Vec<u32>), LinkViolation> {
    let (mut transfers, mut returned) = (Vec::new(), Vec::new());
    while let Some(incoming) = link.decode(&mut bytes, Time::ZERO, &mut returned)? {
        match incoming {
            Decoded::Frame(head, _) => transfers.push(head.header.transfer),
            Decoded::Begun(..) => break,
            Decoded::Resumed | Decoded::Heartbeat | Decoded::Part(_) => {}
        }
    }
    Ok((transfers, returned.iter().map(|piece_ref| piece_ref.piece).collect()))
}

fn pass(from: &mut Link, to: &mut Link) -> Vec<u32> {
    taken(to, &written(from, Time::ZERO)).unwrap().0
}

fn connect(a: &mut Link, b: &mut Link) {
    a.connected();
    b.connected();
    let (from_a, from_b) = (written(a, Time::ZERO), written(b, Time::ZERO));
    taken(b, &from_a).and(taken(a, &from_b)).unwrap();
}

fn pair() -> (Link, Link) {
    let (mut a, mut b) = (Link::new(1), Link::new(1));
    connect(&mut a, &mut b);
    (a, b)
}

#[test]
fn a_small_frame_overtakes_waiting_bulk_data_and_a_departure_does_not() {
    let (mut a, mut b) = pair();
    (0..8).for_each(|piece| push(&mut a, Kind::Data, 1, Some(piece)));
    assert_eq!(pass(&mut a, &mut b), [1, 1, 1, 1]);
    push(&mut a, Kind::Eager, 2, None);
    push(&mut a, Kind::Data, 3, None);
    a.queue.push(&head(Header::departed(0, Departure::Finished)), FrameBody::NONE);
    assert_eq!(pass(&mut a, &mut b), [2, 3]);
    assert_eq!((0..4).flat_map(|_| pass(&mut a, &mut b)).collect::<Vec<_>>(), [1, 1, 1, 1, 0]);
}

#[test]
fn a_short_last_part_stays_behind_its_own_transfer() {
    let (mut a, _) = pair();
    push(&mut a, Kind::Data, 1, Some(0));
    push(&mut a, Kind::Data, 1, None);
    assert_eq!(
        Preamble::decode(&written(&mut a, Time::ZERO)).unwrap().length,
        HEAD_BYTES as u32 + PIECE
    );
}

#[test]
fn a_reply_carries_the_acknowledgement_and_nothing_else_is_written() {
    let (mut a, mut b) = pair();
    push(&mut a, Kind::Eager, 1, None);
    pass(&mut a, &mut b);
    assert!(written(&mut b, Time::ZERO).is_empty());
    push(&mut b, Kind::Eager, 2, None);
    let reply = written(&mut b, Time::ZERO);
    assert_eq!((reply.len(), b.deadline()), (PREAMBLE_BYTES + HEAD_BYTES, None));
    taken(&mut a, &reply).unwrap();
    assert_eq!(a.queue.frames(), 0);
}

#[test]
fn a_piece_is_kept_until_its_acknowledgement_comes_by_itself() {
    let (mut a, mut b) = pair();
    push(&mut a, Kind::Data, 1, Some(5));
    pass(&mut a, &mut b);
    assert_eq!(a.queue.pieces().count(), 1);
    let due = b.deadline().unwrap();
    assert_eq!(taken(&mut a, &written(&mut b, due)).unwrap().1, [5]);
    assert_eq!(a.deadline(), None, "an acknowledgement is not acknowledged");
}

#[test]
fn a_new_connection_resumes_after_a_cut_at_any_byte() {
    for cut in 0..=3 * (PREAMBLE_BYTES + HEAD_BYTES) {
        let (mut a, mut b) = pair();
        (1..=3).for_each(|transfer| push(&mut a, Kind::Eager, transfer, None));
        let mut got = taken(&mut b, &written(&mut a, Time::ZERO)[..cut]).unwrap().0;
        connect(&mut a, &mut b);
        got.extend(pass(&mut a, &mut b));
        assert_eq!(got, [1, 2, 3]);
    }
}

#[test]
fn a_link_that_one_end_has_forgotten_starts_afresh() {
    let (mut a, mut b) = pair();
    push(&mut a, Kind::Eager, 1, None);
    push(&mut b, Kind::Eager, 2, None);
    pass(&mut a, &mut b);
    pass(&mut b, &mut a);
    let mut a = Link::new(2);
    push(&mut a, Kind::Eager, 3, None);
    connect(&mut a, &mut b);
    assert_eq!((pass(&mut b, &mut a), pass(&mut a, &mut b)), (vec![2], vec![3]));

    let mut stale = Link::new(1);
    stale.connected();
    b.connected();
    assert_eq!(taken(&mut b, &written(&mut stale, Time::ZERO)), Err(LinkViolation::Resume));
}

#[test]
fn bad_records_are_refused_from_their_preamble_alone() {
    let mut acknowledging = Preamble::new(HEARTBEAT, 0, 0);
    acknowledging.acknowledge(1, false);
    for (preamble, violation) in [
        (Preamble::new(9, 0, 0), LinkViolation::Kind(9)),
        (Preamble::new(FRAME, u32::MAX as usize, 0), LinkViolation::Length(u32::MAX)),
        (Preamble::new(HEARTBEAT, 0, 7), LinkViolation::Sequence { expected: 0, got: 7 }),
        (acknowledging, LinkViolation::Acknowledgement),
    ] {
        assert_eq!(taken(&mut pair().0, bytemuck::bytes_of(&preamble)), Err(violation));
    }
}

#[test]
fn numbers_run_on_past_32_bits() {
    let (mut a, mut b) = (Link::new(1), Link::new(1));
    a.queue = FrameQueue::starting_at(u64::from(u32::MAX) - 1);
    connect(&mut a, &mut b);
    for transfer in 0..4 {
        push(&mut a, Kind::Eager, transfer, None);
        a.request_ack();
        assert_eq!(pass(&mut a, &mut b), [transfer]);
        pass(&mut b, &mut a);
        assert_eq!(a.queue.frames(), 0);
    }
}

#[test]
fn silence_is_reported_once_and_is_death_on_time() {
    let (mut liveness, mut verdicts) = (LivenessMonitor::new(LIMITS, Time::ZERO), Vec::new());
    while !matches!(verdicts.last(), Some(LivenessEvent::Dead(_))) {
        verdicts.extend(
            liveness.check(liveness.deadline()).filter(|verdict| *verdict != LivenessEvent::Quiet),
        );
    }
    assert_eq!(
        verdicts,
        [LivenessEvent::Silent(LIMITS.warn_after), LivenessEvent::Dead(LIMITS.dead_after)]
    );
}

#[test]
fn a_daemon_that_was_itself_stopped_blames_nobody() {
    assert_eq!(
        LivenessMonitor::new(LIMITS, Time::ZERO).check(Duration::from_secs(600)),
        Some(LivenessEvent::Quiet)
    );
}

#[test]
fn when_both_ends_dial_at_once_both_keep_the_leaders_connection() {
    let now = Duration::from_secs(1);
    let [mut leader, mut follower] = [true, false].map(|leads| Dialler::new(leads, LIMITS));
    for dialler in [&mut leader, &mut follower] {
        dialler.want(now);
        assert!(dialler.starts(now));
        dialler.dial_succeeded(now);
    }
    assert_eq!((leader.accepts(now), follower.accepts(now)), (false, true));
    leader.answered();
    assert!(leader.accepts(now), "a later dial means that the follower has lost the connection");
}

/// Passes all that `from` has to write, in runs of `limit` bytes.
fn pass_messages(from: &mut MessageLink, to: &mut MessageLink, limit: usize) -> LinkResult {
    let mut input = Vec::new();
    while let Some(bytes) = from.poll_output(limit, Time::ZERO) {
        input.extend(bytes);
        to.take_input(&mut input, Time::ZERO)?;
    }
    Ok(())
}

fn message_pair() -> (MessageLink, MessageLink) {
    let (mut a, mut b) = (MessageLink::default(), MessageLink::default());
    connect(&mut a.link, &mut b.link);
    (a, b)
}

#[test]
fn messages_of_any_length_arrive_once_across_a_cut() {
    let messages = [0, 1, PART_BYTES - 1, PART_BYTES, 0, 2 * PART_BYTES + 1].map(|n| vec![7; n]);
    for cut in (1..5 * PART_BYTES).step_by(97) {
        let (mut a, mut b) = message_pair();
        messages.iter().for_each(|message| a.send(message));
        b.take_input(&mut a.poll_output(cut, Time::ZERO).unwrap(), Time::ZERO).unwrap();
        connect(&mut a.link, &mut b.link);
        pass_messages(&mut a, &mut b, cut).unwrap();
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| b.poll_message())), messages);
    }
}

#[test]
fn a_message_link_refuses_frames_and_endless_messages() {
    let (mut a, mut b) = message_pair();
    push(&mut a.link, Kind::Eager, 1, None);
    assert_eq!(pass_messages(&mut a, &mut b, 1 << 20), Err(LinkViolation::Misplaced));
    let (mut a, mut b) = message_pair();
    a.send(&vec![0; secure::MAX_MESSAGE_BYTES + PART_BYTES]);
    assert_eq!(pass_messages(&mut a, &mut b, 1 << 20), Err(LinkViolation::LongMessage));
}

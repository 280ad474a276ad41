use std::collections::VecDeque;
use std::io::{self, Read, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cipher::Cipher;
use super::record::MAX_RECORD_PLAIN_BYTES;
use super::*;
use crate::ClusterKey;

/// One end of a connection in memory, which moves at most `step` bytes a call.
#[derive(Default)]
struct MemoryStream {
    incoming: VecDeque<u8>,
    outgoing: Vec<u8>,
    step: usize,
}

impl Read for MemoryStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(self.step);
        if self.incoming.is_empty() {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            self.incoming.read(&mut buffer[..room])
        }
    }
}

impl Write for MemoryStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.write(&bytes[..bytes.len().min(self.step)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

type HandshakeResult = Result<Option<(Session, Hello)>, SecureError>;

fn holding(bytes: &[u8], step: usize) -> MemoryStream {
    MemoryStream { incoming: bytes.iter().copied().collect(), outgoing: Vec::new(), step }
}

fn hello(name: &str) -> Hello {
    Hello::new(Purpose::Link, name, Uuid::from_u128(7))
}

/// What the initiator and the responder get, and all that the initiator sent.
fn handshake(keys: [&ClusterKey; 2], step: usize) -> ([HandshakeResult; 2], Vec<u8>) {
    let mut sides =
        [Handshake::initiate(keys[0], hello("a")), Handshake::respond(keys[1], hello("b"))];
    let mut ends = [holding(&[], step), holding(&[], step)];
    let mut outcomes = [Ok(None), Ok(None)];
    for side in [0, 1, 0, 1] {
        if matches!(outcomes[side], Ok(None)) {
            let before = ends[side].outgoing.len();
            outcomes[side] = sides[side].drive(&mut ends[side]);
            let sent = ends[side].outgoing[before..].to_vec();
            ends[1 - side].incoming.extend(sent);
        }
    }
    (outcomes, ends[0].outgoing.clone())
}

pub(crate) fn sessions() -> [Session; 2] {
    let key = ClusterKey::generate().unwrap();
    handshake([&key, &key], usize::MAX).0.map(|outcome| outcome.unwrap().unwrap().0)
}

fn answer_to(key: &ClusterKey, bytes: &[u8]) -> (HandshakeResult, MemoryStream) {
    let mut end = holding(bytes, usize::MAX);
    (Handshake::respond(key, hello("b")).drive(&mut end), end)
}

fn sealed(session: &mut Session, message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    session.push(message).unwrap();
    assert!(session.flush(&mut bytes).unwrap());
    bytes
}

#[test]
fn each_side_learns_the_other_even_a_byte_at_a_time() {
    let key = ClusterKey::generate().unwrap();
    let greetings = handshake([&key, &key], 1).0.map(|outcome| outcome.unwrap().unwrap().1);
    assert_eq!(greetings, [hello("b"), hello("a")]);
}

#[test]
fn both_sides_name_a_wrong_key() {
    let (outcomes, _) =
        handshake([&ClusterKey::generate().unwrap(), &ClusterKey::generate().unwrap()], 5);
    assert!(matches!(outcomes, [Err(SecureError::WrongKey), Err(SecureError::WrongKey)]));
}

#[test]
fn another_version_is_named_and_told_ours() {
    let (outcome, end) = answer_to(&ClusterKey::generate().unwrap(), b"RANKWIRE\0\0\x03\xe7");
    assert!(matches!(outcome, Err(SecureError::Version { theirs: 999 })));
    assert_eq!(end.outgoing, [&b"RANKWIRE"[..], &PROTOCOL_VERSION.to_be_bytes()].concat());
}

#[test]
fn a_stranger_is_dropped_at_its_first_byte_and_told_nothing() {
    let (outcome, end) = answer_to(&ClusterKey::generate().unwrap(), b"G");
    assert!(matches!(outcome, Err(SecureError::NotRankwire)));
    assert_eq!(end.outgoing, b"");
}

#[test]
fn a_replayed_handshake_gives_no_session() {
    let key = ClusterKey::generate().unwrap();
    let (_, recording) = handshake([&key, &key], usize::MAX);
    assert!(matches!(answer_to(&key, &recording).0, Err(SecureError::Forged)));
}

#[test]
fn a_message_is_hidden_and_cannot_be_changed_or_repeated() {
    let [mut sender, mut receiver] = sessions();
    let bytes = sealed(&mut sender, &"attack at dawn");
    assert!(!bytes.windows(6).any(|window| window == b"attack"));
    assert_eq!(receiver.receive::<String>(&mut &bytes[..]).unwrap().unwrap(), "attack at dawn");
    assert!(matches!(receiver.receive::<String>(&mut &bytes[..]), Err(SecureError::Forged)));

    let [mut sender, mut receiver] = sessions();
    let mut bytes = sealed(&mut sender, &"attack at dawn");
    bytes[8] ^= 1;
    assert!(matches!(receiver.receive::<String>(&mut &bytes[..]), Err(SecureError::Forged)));
}

#[test]
fn a_length_past_the_limit_is_refused_before_its_body_comes() {
    let [sender, mut receiver] = sessions();
    let mut bytes = Vec::new();
    sender.into_ciphers().0.seal(&(MAX_MESSAGE_BYTES as u32 + 1).to_be_bytes(), &mut bytes);
    assert!(matches!(
        receiver.receive::<String>(&mut &bytes[..]),
        Err(SecureError::TooLong { .. })
    ));
}

#[test]
fn records_are_the_transport_messages_of_noise() {
    let key = ClusterKey::generate().unwrap();
    let mut sides = [true, false].map(|initiator| handshake::noise(&key, initiator));
    let mut message = vec![0; MAX_RECORD_BYTES];
    for writer in [0, 1] {
        let bytes = sides[writer].write_message(&[], &mut message).unwrap();
        sides[1 - writer].read_message(&message[..bytes], &mut []).unwrap();
    }
    for mut side in sides {
        let (mut sealer, _) = SessionKeys::from_handshake(&mut side).into_ciphers();
        let mut noise = side.into_transport_mode().unwrap();
        for length in [1, 300, MAX_RECORD_PLAIN_BYTES] {
            let (plain, mut record) = (vec![7; length], Vec::new());
            sealer.seal(&plain, &mut record);
            let bytes = noise.write_message(&plain, &mut message).unwrap();
            assert!(record == [&(bytes as u16).to_be_bytes(), &message[..bytes]].concat());
        }
    }
}

#[test]
fn nodes_whose_processors_need_different_libraries_understand_each_other() {
    let ciphers = [Cipher::new(&[9; 32]), Cipher::portable(&[9; 32])];
    for length in (1..600).chain([MAX_RECORD_PLAIN_BYTES]) {
        let plain: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
        for sender in [0, 1] {
            let (mut text, nonce) = (plain.clone(), (length as u64) << 28);
            let tag = ciphers[sender].encrypt(nonce, &mut text);
            assert!(ciphers[1 - sender].decrypt(nonce + 1, &mut text.clone(), &tag).is_err());
            ciphers[1 - sender].decrypt(nonce, &mut text, &tag).unwrap();
            assert!(text == plain, "{length} bytes");
        }
    }
}

#[test]
fn serialized_keys_go_on_where_their_session_stopped_and_print_no_secret() {
    let [mut near, mut far] = sessions();
    let bytes = sealed(&mut far, &1u8);
    assert_eq!(near.receive(&mut &bytes[..]).unwrap(), Some(1u8));
    let serialized = postcard::to_stdvec(&near.into_keys()).unwrap();
    let keys: SessionKeys = postcard::from_bytes(&serialized).unwrap();
    assert_eq!(format!("{keys:?}"), "SessionKeys { .. }");
    let (sealer, opener) = keys.into_ciphers();
    let mut near = Session::new(sealer, opener);
    assert_eq!(near.receive(&mut &sealed(&mut far, &2u8)[..]).unwrap(), Some(2u8));
    assert_eq!(far.receive(&mut &sealed(&mut near, &3u8)[..]).unwrap(), Some(3u8));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn messages_arrive_whole_however_the_stream_is_cut(
        lengths in prop::collection::vec(prop_oneof![0..9usize, 65_505..65_525usize, Just(140_000)], 1..4),
        step in 1..70_000usize,
    ) {
        let [mut sender, mut receiver] = sessions();
        let messages: Vec<String> = lengths.iter().zip(["x", "y", "z"]).map(|(length, letter)| letter.repeat(*length)).collect();
        let bytes: Vec<u8> = messages.iter().flat_map(|message| sealed(&mut sender, message)).collect();
        let mut end = holding(&bytes, step);
        let received: Vec<String> = std::iter::from_fn(|| receiver.receive(&mut end).unwrap()).collect();
        prop_assert!(received == messages);
    }
}

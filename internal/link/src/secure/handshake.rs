//! The proof of the cluster key: Noise `NNpsk0`.
//!
//! ```text
//! initiator                                          responder
//!   "RANKWIRE" version:u32   length:u16  psk, e  ->
//!                                                <-  "RANKWIRE" version:u32   length:u16  e, ee, Hello
//!   first record: Hello                          ->
//! ```
//!
//! The preamble is in clear, and never changes shape, so that any two releases can tell each other
//! their versions. A responder that cannot open the first message answers with a length of zero.
//! That message can be replayed, so the responder trusts nothing before the first record.

use std::io::{Read, Write};
use std::mem;

use snow::HandshakeState;

use super::record::{self, LENGTH_BYTES, Opener, Sealer, SessionKeys};
use super::{Hello, PROTOCOL_VERSION, Result, SecureError, Session, transfer};
use crate::ClusterKey;

const PATTERN: &str = "Noise_NNpsk0_25519_AESGCM_SHA256";
const MAGIC: &[u8; 8] = b"RANKWIRE";
const PREAMBLE_BYTES: usize = MAGIC.len() + 4;
/// The most that an unauthenticated peer can make this side buffer. A [`Hello`] is far smaller.
const MAX_STEP_BYTES: usize = 1024;

/// One side of a handshake.
pub struct Handshake {
    stage: HandshakeStep,
    hello: Hello,
    incoming: Vec<u8>,
    outgoing: Vec<u8>,
}

/// What the handshake waits for next.
enum HandshakeStep {
    Preamble(Box<HandshakeState>),
    Noise(Box<HandshakeState>),
    FirstRecord(Sealer, Opener),
    Flush(Session, Hello),
    Nothing,
}

impl Handshake {
    /// The side that dialled.
    pub fn initiate(key: &ClusterKey, hello: Hello) -> Handshake {
        let mut noise = noise(key, true);
        let mut outgoing = preamble().to_vec();
        write_noise(&mut noise, &[], &mut outgoing);
        Handshake { stage: HandshakeStep::Preamble(noise), hello, incoming: Vec::new(), outgoing }
    }

    /// The side that accepted. It says nothing until it has heard a Rankwire preamble.
    pub fn respond(key: &ClusterKey, hello: Hello) -> Handshake {
        let stage = HandshakeStep::Preamble(noise(key, false));
        Handshake { stage, hello, incoming: Vec::new(), outgoing: Vec::new() }
    }

    /// Reads and writes until the handshake is done, or the stream would block (`None`). It gives
    /// the session and the peer's greeting, and reads no byte that follows the handshake.
    ///
    /// Once this has given an error or a session, further calls fail.
    pub fn drive(&mut self, stream: &mut (impl Read + Write)) -> Result<Option<(Session, Hello)>> {
        let outcome = self.advance(stream);
        if outcome.is_err() {
            self.stage = HandshakeStep::Nothing;
            // Try once to tell the peer the reason, without waiting.
            let _ = self.flush(stream);
        }
        outcome
    }

    fn advance(&mut self, stream: &mut (impl Read + Write)) -> Result<Option<(Session, Hello)>> {
        while self.flush(stream)? {
            let missing = self.step_bytes()? - self.incoming.len();
            if missing > 0 {
                let mut buffer = [0; MAX_STEP_BYTES];
                let Some(bytes) = transfer(|| stream.read(&mut buffer[..missing]))? else { break };
                self.incoming.extend_from_slice(&buffer[..bytes]);
                continue;
            }
            let mut step = mem::take(&mut self.incoming);
            self.stage = match mem::replace(&mut self.stage, HandshakeStep::Nothing) {
                HandshakeStep::Preamble(noise) => self.take_preamble(noise, &step)?,
                HandshakeStep::Noise(noise) => self.take_noise(noise, &step)?,
                HandshakeStep::FirstRecord(sealer, mut opener) => {
                    let mut plain = Vec::new();
                    opener.open(&mut step, &mut plain)?;
                    let peer = postcard::from_bytes(&plain)?;
                    HandshakeStep::Flush(Session::new(sealer, opener), peer)
                }
                HandshakeStep::Flush(session, peer) => return Ok(Some((session, peer))),
                HandshakeStep::Nothing => return Err(SecureError::Closed),
            };
        }
        Ok(None)
    }

    fn flush(&mut self, stream: &mut impl Write) -> Result<bool> {
        while !self.outgoing.is_empty() {
            let Some(bytes) = transfer(|| stream.write(&self.outgoing))? else { return Ok(false) };
            self.outgoing.drain(..bytes);
        }
        Ok(true)
    }

    /// The length of the awaited message, or of its length prefix until that has been read.
    fn step_bytes(&self) -> Result<usize> {
        let (plausible, bytes) = match self.stage {
            HandshakeStep::Preamble(_) => {
                (self.incoming.iter().zip(MAGIC).all(|(got, want)| got == want), PREAMBLE_BYTES)
            }
            HandshakeStep::Noise(_) | HandshakeStep::FirstRecord(..) => {
                let bytes = record::record_bytes(&self.incoming).unwrap_or(LENGTH_BYTES);
                (bytes <= MAX_STEP_BYTES, bytes)
            }
            HandshakeStep::Flush(..) | HandshakeStep::Nothing => (true, self.incoming.len()),
        };
        if plausible { Ok(bytes) } else { Err(SecureError::NotRankwire) }
    }

    fn take_preamble(&mut self, noise: Box<HandshakeState>, step: &[u8]) -> Result<HandshakeStep> {
        if !noise.is_initiator() {
            self.outgoing.extend_from_slice(&preamble());
        }
        match step.last_chunk().map_or(0, |version| u32::from_be_bytes(*version)) {
            PROTOCOL_VERSION => Ok(HandshakeStep::Noise(noise)),
            theirs => Err(SecureError::Version { theirs }),
        }
    }

    fn take_noise(&mut self, mut noise: Box<HandshakeState>, step: &[u8]) -> Result<HandshakeStep> {
        let initiator = noise.is_initiator();
        let mut payload = [0; MAX_STEP_BYTES];
        let Ok(payload_bytes) = noise.read_message(&step[LENGTH_BYTES..], &mut payload) else {
            if !initiator {
                self.outgoing.extend_from_slice(&[0; LENGTH_BYTES]);
            }
            return Err(SecureError::WrongKey);
        };
        let greeting = postcard::to_stdvec(&self.hello)?;
        if !initiator {
            write_noise(&mut noise, &greeting, &mut self.outgoing);
        }
        let (mut sealer, opener) = SessionKeys::from_handshake(&mut noise).into_ciphers();
        if !initiator {
            return Ok(HandshakeStep::FirstRecord(sealer, opener));
        }
        let peer = postcard::from_bytes(&payload[..payload_bytes])?;
        sealer.seal(&greeting, &mut self.outgoing);
        Ok(HandshakeStep::Flush(Session::new(sealer, opener), peer))
    }
}

fn preamble() -> [u8; PREAMBLE_BYTES] {
    let mut bytes = [0; PREAMBLE_BYTES];
    bytes[..MAGIC.len()].copy_from_slice(MAGIC);
    bytes[MAGIC.len()..].copy_from_slice(&PROTOCOL_VERSION.to_be_bytes());
    bytes
}

pub(super) fn noise(key: &ClusterKey, initiator: bool) -> Box<HandshakeState> {
    let preamble = preamble();
    let build = || {
        let builder = snow::Builder::new(PATTERN.parse()?).prologue(&preamble)?;
        let builder = builder.psk(0, &key.0)?;
        if initiator { builder.build_initiator() } else { builder.build_responder() }
    };
    Box::new(build().expect("the pattern's primitives are compiled in"))
}

fn write_noise(noise: &mut HandshakeState, payload: &[u8], outgoing: &mut Vec<u8>) {
    let mut message = vec![0; payload.len() + MAX_STEP_BYTES];
    let bytes = noise.write_message(payload, &mut message).expect("it is this side's turn");
    outgoing.extend_from_slice(&(bytes as u16).to_be_bytes());
    outgoing.extend_from_slice(&message[..bytes]);
}

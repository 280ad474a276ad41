//! The records of a job's connection to its launcher.

#![no_main]

use std::io::Write;
use std::os::fd::OwnedFd;
use std::time::Instant;

use rankwire_daemon::protocol::{JobCommand, JobConnection};
use rankwire_fuzz::connection;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [(mut near, sender), (far, receiver)] = connection();
    let ((mut sealer, _), mut wire) = (sender.into_ciphers(), JobConnection::default());
    // It only reads and writes its socket, and a TCP one for each input would use up the machine's ports.
    wire.attach(mio::net::TcpStream::from_std(OwnedFd::from(far).into()), receiver);
    for packet in input.split(|&byte| byte == 0xfe).take(32) {
        // A run of the link's bytes is one message of the session, and has its length in front, here in one byte.
        let packet = &packet[..packet.len().min(127)];
        let (packet, mut sealed) = (&[&[packet.len() as u8], packet].concat()[..], Vec::new());
        sealer.seal(&[&(packet.len() as u32).to_be_bytes(), packet].concat(), &mut sealed);
        wire.wake();
        wire.send(&JobCommand::Start);
        wire.flush();
        if near.write_all(&sealed).is_err() {
            return;
        }
        while wire.receive::<JobCommand>(Instant::now()).is_some() {}
    }
});

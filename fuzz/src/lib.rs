//! What several fuzz targets need.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;

use rankwire_link::{ClusterKey, Handshake, Hello, Purpose, Session};

/// A stream that gives its bytes a few at a time, and swallows what is written.
pub struct Trickle<'a>(pub &'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.0.first().map_or(0, |&byte| 1 + usize::from(byte)).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

impl Write for Trickle<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The initiator and the responder of one handshake.
pub fn handshakes() -> [Handshake; 2] {
    let (key, hello) =
        (ClusterKey::from_hex(&"5a".repeat(32)).unwrap(), || Hello::anonymous(Purpose::Command));
    [Handshake::initiate(&key, hello()), Handshake::respond(&key, hello())]
}

/// Two ends of a connection that does not block, with their handshake done.
pub fn connection() -> [(UnixStream, Session); 2] {
    let mut sockets: [UnixStream; 2] = UnixStream::pair().unwrap().into();
    sockets.iter().for_each(|socket| socket.set_nonblocking(true).unwrap());
    let (mut handshakes, mut sessions) = (handshakes(), [None, None]);
    for side in [0, 1, 0, 1] {
        sessions[side] =
            handshakes[side].drive(&mut sockets[side]).unwrap().map(|(session, _)| session);
    }
    let ([near, far], [near_session, far_session]) = (sockets, sessions.map(Option::unwrap));
    [(near, near_session), (far, far_session)]
}

//! `fray ready`: a health check for containers, which have no curl.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs},
    time::Duration,
};

use crate::Error;

const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn run(listen: &str) -> Result<(), Error> {
    match ask(listen) {
        Ok(answer) if answer.starts_with("HTTP/1.1 200") => Ok(()),
        Ok(answer) => Err(Error::new(format!("{listen} is not ready: {}", reason(&answer)))),
        Err(error) => Err(Error::new(format!("{listen} does not answer: {error}"))),
    }
}

/// The problem's `detail`, or else the status line.
fn reason(answer: &str) -> String {
    let body = answer.split_once("\r\n\r\n").unwrap_or_default().1;
    let problem: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    problem["detail"].as_str().or(answer.lines().next()).unwrap_or_default().to_owned()
}

fn ask(listen: &str) -> io::Result<String> {
    let address = listen.to_socket_addrs()?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let mut socket = TcpStream::connect_timeout(&reachable(address), PATIENCE)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.write_all(b"GET /readyz HTTP/1.1\r\nHost: fray\r\nConnection: close\r\n\r\n")?;
    let mut answer = String::new();
    socket.take(64 << 10).read_to_string(&mut answer)?;
    Ok(answer)
}

/// The address at which this machine reaches a server that listens on `address`.
pub(super) fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

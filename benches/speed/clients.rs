//! The smallest clients that will do, so that little of a figure is theirs.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::Outcome;

/// A process that is ended when this is dropped.
pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// JSON-RPC over a process's standard input and output, one request at a time.
pub struct Pipe {
    server: Server,
    output: BufReader<ChildStdout>,
    line: Vec<u8>,
}

impl Pipe {
    pub fn start(command: &mut Command) -> Outcome<Self> {
        let mut server = Server(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        Ok(Self {
            output: BufReader::with_capacity(1 << 16, server.0.stdout.take().ok_or("no pipe")?),
            server,
            line: Vec::new(),
        })
    }

    pub fn request(method: &str, params: &Value) -> String {
        format!("{}\n", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    pub fn call(&mut self, request: &str) -> Outcome<usize> {
        self.server.0.stdin.as_ref().ok_or("no pipe")?.write_all(request.as_bytes())?;
        self.line.clear();
        self.output.read_until(b'\n', &mut self.line)?;
        if !self.line.starts_with(br#"{"jsonrpc":"2.0","id":1,"result""#) {
            return Err(format!("{request} gave {}", String::from_utf8_lossy(&self.line)).into());
        }
        Ok(self.line.len())
    }
}

/// One HTTP connection that is kept alive.
pub struct Connection(BufReader<TcpStream>, Vec<u8>);

impl Connection {
    pub fn open(address: &str) -> Outcome<Self> {
        Ok(Self(BufReader::with_capacity(1 << 16, TcpStream::connect(address)?), Vec::new()))
    }

    pub fn request(method: &str, params: &Value, limit: usize) -> String {
        let pair = |(key, value): (&String, &Value)| {
            format!(
                "&{key}={}",
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), |text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string())
            )
        };
        format!(
            "GET /api/{method}?limit={limit}{} HTTP/1.1\r\nHost: localhost\r\n\r\n",
            params.as_object().into_iter().flatten().map(pair).collect::<String>()
        )
    }

    /// Any status but 200 is an error.
    pub fn call(&mut self, request: &str) -> Outcome<usize> {
        let Self(stream, buffer) = self;
        stream.get_ref().write_all(request.as_bytes())?;
        buffer.clear();
        while !buffer.ends_with(b"\r\n\r\n") && stream.read_until(b'\n', buffer)? > 0 {}
        let head = str::from_utf8(buffer)?;
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "))
            .filter(|_| head.starts_with("HTTP/1.1 200"));
        let length = length.ok_or_else(|| format!("{request} gave {head}"))?.parse()?;
        buffer.resize(length, 0);
        stream.read_exact(buffer)?;
        Ok(length)
    }
}

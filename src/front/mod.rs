//! The front ends. Each parses a request, calls the engine and renders the answer.
//! This is the body of the binary, not a part of the library's API.

mod cli;
mod describe;
mod editor;
mod hook;
#[cfg(feature = "http")]
mod http;
mod json;
#[cfg(feature = "mcp")]
mod mcp;
#[cfg(any(feature = "stdio", feature = "http"))]
mod params;
#[cfg(feature = "stdio")]
mod stdio;
#[cfg(feature = "tui")]
mod tui;

pub use cli::main;
use describe::{facts, marks, plural};

/// Why a command ended early.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Engine(#[from] crate::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

/// Whether a command found what it was asked for.
type Outcome = Result<bool, Failure>;

/// Tells the person something on standard error. Nobody may be listening, which is no failure.
fn note(message: impl std::fmt::Display) {
    use std::io::Write;
    _ = std::io::stderr()
        .write_all(format!("skillfind: {}\n", crate::text::printable_line(&message.to_string())).as_bytes());
}

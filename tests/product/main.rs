//! The product through its public interfaces, as one binary so that it links once.

mod browser;
mod command_line;
mod completion;
mod damage;
mod discovery;
mod expansion;
mod hook;
mod hosts;
mod http;
mod indexing;
mod library;
mod limits;
mod mcp;
mod plugins;
mod ranking;
mod reading;
mod sandbox;
mod sources;
mod stdio;

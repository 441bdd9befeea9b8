//! Answers questions about one index, in docs. Every answer passes a [`Sieve`] before it is cut.

mod clause;
mod complete;
mod cursor;
mod guess;
mod highlight;
mod plan;
mod resolve;
mod search;
mod sieve;
#[cfg(test)]
mod testing;
mod top;

pub use clause::{Correction, Match};
pub use complete::Tier;
pub(crate) use complete::{complete, positions};
pub use highlight::Highlighter;
pub(crate) use plan::Plan;
pub(crate) use resolve::{namesakes, resolve, resolve_id, similar};
pub use search::Reason;
pub(crate) use search::{explain, for_each_match, search};
pub(crate) use sieve::Sieve;
pub use sieve::{Audience, Filter};

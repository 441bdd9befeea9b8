//! The one analyser that index, query, completion and highlighting share.
//!
//! Text is [`fold`]ed, split into [`words`] (or [`tokens`], which adds the other spellings of
//! compounds), and each word is reduced to the [`term`] that the index holds.

mod abbreviations;
mod chinese;
mod display;
mod fold;
mod keystrokes;
mod language;
mod letters;
mod lines;
mod names;
mod spelling;
mod split;
mod terms;

pub(crate) use abbreviations::synonyms;
pub use display::*;
pub(crate) use fold::{fold, lowercase};
pub use language::Language;
pub(crate) use letters::PlainName;
pub use lines::read_json_line;
pub(crate) use names::{NameKey, name_key};
pub(crate) use spelling::Spelling;
pub(crate) use split::{Role, is_ideographic, tokens, words};
pub(crate) use terms::{is_stop_word, sure_start, term};

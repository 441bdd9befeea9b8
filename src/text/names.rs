//! Names as completion compares them: without case, accents or separators.

use super::split::{humps, is_ideographic};
use super::{fold, lowercase};

/// Passes on the comparable form of one character of a name; a separator has none.
#[inline]
fn with_key(c: char, take: impl FnMut(char)) {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '+' | '#');
    if c.is_ascii() {
        Some(c.to_ascii_lowercase()).into_iter().filter(is_kept).for_each(take);
    } else {
        lowercase(&fold(c.encode_utf8(&mut [0; 4]))).chars().filter(is_kept).for_each(take);
    }
}

/// `Release Notes`, `release-notes` and `releaseNotes` all become `releasenotes`.
pub(crate) fn name_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    fold(name).chars().for_each(|c| with_key(c, |c| key.push(c)));
    key
}

/// A name's key, and where its words start.
pub(crate) struct NameKey {
    pub(crate) key: String,
    /// Byte offsets into `key`, in order.
    pub(crate) word_starts: Vec<usize>,
}

impl NameKey {
    pub(crate) fn new(name: &str) -> Self {
        let name = fold(name);
        let mut humps = humps(&name).peekable();
        let (mut key, mut word_starts) = (String::with_capacity(name.len()), Vec::with_capacity(8));
        let mut after_break = true;
        for (at, c) in name.char_indices() {
            let start = key.len();
            with_key(c, |c| key.push(c));
            let is_hump = humps.next_if_eq(&at).is_some();
            if key.len() > start && (after_break || is_hump || is_ideographic(c)) {
                word_starts.push(start);
            }
            after_break = key.len() == start || is_ideographic(c);
        }
        Self { key, word_starts }
    }

    /// The first character of each word.
    pub(crate) fn initials(&self) -> String {
        self.word_starts.iter().filter_map(|&start| self.key[start..].chars().next()).collect()
    }

    /// The characters of `name`, counted from 0, that gave its key the bytes at `offsets`, which rise.
    pub(crate) fn positions(name: &str, offsets: impl Iterator<Item = usize>) -> Vec<u32> {
        let (mut offsets, mut positions) = (offsets.peekable(), Vec::with_capacity(8));
        let mut key_length = 0;
        for (c, position) in name.chars().zip(0..) {
            if offsets.peek().is_none() {
                break;
            }
            with_key(c, |c| key_length += c.len_utf8());
            if std::iter::from_fn(|| offsets.next_if(|&offset| offset < key_length)).count() > 0 {
                positions.push(position);
            }
        }
        positions
    }
}

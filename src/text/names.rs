//! Names as completion compares them: without case, accents or separators.

use super::split::{is_hump, is_ideographic};
use super::{fold, lowercase};

/// Passes on the comparable form of one character of a name; a separator has none.
#[inline(always)]
fn with_key(c: char, mut take: impl FnMut(char)) {
    if !c.is_ascii() {
        folded_key(c).chars().for_each(take);
    } else if is_kept(c) {
        take(c.to_ascii_lowercase());
    }
}

#[inline(always)]
pub(super) fn is_kept(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '+' | '#')
}

#[cold]
pub(super) fn folded_key(c: char) -> String {
    lowercase(&fold(c.encode_utf8(&mut [0; 4]))).replace(|c| !is_kept(c), "")
}

/// `Release Notes`, `release-notes` and `releaseNotes` all become `releasenotes`.
pub(crate) fn name_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    fold(name).chars().for_each(|c| with_key(c, |c| key.push(c)));
    key
}

/// Tells which characters of a name start a word, when it is shown each in turn.
pub(super) struct WordStarts<'a> {
    name: &'a str,
    after_break: bool,
    previous: char,
}

impl<'a> WordStarts<'a> {
    pub(super) fn new(name: &'a str) -> Self {
        Self { name, after_break: true, previous: ' ' }
    }

    #[inline]
    pub(super) fn is_start(&mut self, at: usize, c: char, has_key: bool) -> bool {
        let stands_alone = !c.is_ascii() && is_ideographic(c);
        let after_break = std::mem::replace(&mut self.after_break, !has_key || stands_alone);
        // The name may not have been folded, so its letters may have accents.
        let rises = std::mem::replace(&mut self.previous, c).is_lowercase() & c.is_uppercase();
        has_key && (after_break || stands_alone || rises || is_hump(self.name, at))
    }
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
        let (mut key, mut word_starts) = (String::with_capacity(name.len()), Vec::with_capacity(8));
        let mut starts = WordStarts::new(&name);
        for (at, c) in name.char_indices() {
            let start = key.len();
            with_key(c, |c| key.push(c));
            if starts.is_start(at, c, key.len() > start) {
                word_starts.push(start);
            }
        }
        Self { key, word_starts }
    }

    /// The first character of each word.
    pub(crate) fn initials(&self) -> String {
        self.word_starts.iter().filter_map(|&start| self.key[start..].chars().next()).collect()
    }
}

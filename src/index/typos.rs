//! Finds the keys that are a typo or two from what was typed.

use fst::raw::Node;
use skillfind_index_schema::derived::KeyKind;

use super::KeyTable;
use super::key_filter::Start;

/// How much of a key was typed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Start,
}

/// Which typos to allow for. A typo adds, drops or changes a character, or swaps two.
#[derive(Clone, Copy)]
pub(crate) struct Typos {
    pub(crate) most: u8,
    /// The bytes at the start that are taken to be right.
    pub(crate) trusted_bytes: usize,
}

impl Typos {
    pub(crate) const ONE: Self = Self { most: 1, trusted_bytes: 0 };
}

impl KeyTable {
    /// The keys, or the starts of keys, that `typos` turn `typed` into.
    pub(crate) fn near(&self, kind: KeyKind, typed: &str, typos: Typos, extent: Extent) -> Vec<String> {
        let (head, rest) = typed.as_bytes().split_at(typed.ceil_char_boundary(typos.trusted_bytes));
        let mut key = Vec::with_capacity(2 * typed.len());
        key.push(kind as u8);
        let mut walk = TypoWalk { table: self, whole: extent == Extent::Whole, key, found: Vec::new() };
        if let Some(node) = self.follow(self.fst.root(), &[kind as u8]) {
            walk.step(&node, [head, &[]], rest, typos.most);
        }
        walk.found.sort_unstable();
        walk.found.dedup();
        walk.found
    }
}

/// Tries each typo in turn along the fst. Building a Levenshtein automaton would cost more than
/// this whole walk.
struct TypoWalk<'a> {
    table: &'a KeyTable,
    whole: bool,
    /// The bytes that led to the current node, from the kind on.
    key: Vec<u8>,
    found: Vec<String>,
}

fn split_char(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.first().map_or(0, |&first| char_length(first)).min(text.len()))
}

fn char_length(first_byte: u8) -> usize {
    first_byte.leading_ones().max(1) as usize
}

impl<'a> TypoWalk<'a> {
    fn visit(&mut self, node: &Node<'a>, rest: &[u8], edits: u8) {
        if edits == 0 || rest.is_empty() {
            if self.table.follow(*node, rest).is_some_and(|end| end.is_final() || !self.whole) {
                self.found.push(String::from_utf8_lossy(&[&self.key[1..], rest].concat()).into_owned());
            }
            if edits == 0 || !self.whole {
                return;
            }
        }
        let (first, after) = split_char(rest);
        // Every change to the last character is covered by dropping it, when only a start is wanted.
        if after.is_empty() && !self.whole {
            return self.visit(node, after, 0);
        }
        if !first.is_empty() {
            self.step(node, [first, &[]], after, edits);
            self.step(node, [&[], &[]], after, edits - 1);
            let (second, beyond) = split_char(after);
            if !second.is_empty() {
                self.step(node, [second, first], beyond, edits - 1);
            }
        }
        self.any_char(node, None, [rest, after], edits - 1);
    }

    /// Follows the given characters, then goes on with `rest`.
    #[inline(always)]
    fn step(&mut self, node: &Node<'a>, [one, two]: [&[u8]; 2], rest: &[u8], edits: u8) {
        let start = || Start::of(&self.key).then(Start::of(one)).then(Start::of(two)).then(Start::of(rest));
        if (edits > 0 || self.table.filter().may_have_start(start()))
            && let Some(next) = self.table.follow(*node, one).and_then(|node| self.table.follow(node, two))
        {
            let length = self.key.len();
            self.key.extend(one.iter().chain(two));
            self.visit(&next, rest, edits);
            self.key.truncate(length);
        }
    }

    /// Follows each character out of `node`, as one that was left out and as one that was mistyped.
    fn any_char(&mut self, node: &Node<'a>, bytes_left: Option<usize>, rests: [&[u8]; 2], edits: u8) {
        let (filter, head, tails) = (self.table.filter(), Start::of(&self.key), rests.map(Start::of));
        // Scripts of three bytes a character have thousands, and their typos are not of this kind.
        let bytes = (0..node.len()).map(|place| (place, node.transition(place).inp));
        for (place, byte) in bytes.take_while(|&(_, byte)| char_length(byte) < 3) {
            let more = bytes_left.unwrap_or_else(|| char_length(byte)) - 1;
            let is_open =
                tails.map(|tail| edits > 0 || filter.may_have_start(head.then(Start::of(&[byte])).then(tail)));
            if more == 0 && is_open == [false; 2] {
                continue;
            }
            let next = self.table.fst.node(node.transition_addr(place));
            self.key.push(byte);
            if more > 0 {
                self.any_char(&next, Some(more), rests, edits);
            } else {
                for (rest, _) in rests.into_iter().zip(is_open).filter(|&(_, is_open)| is_open) {
                    self.visit(&next, rest, edits);
                }
            }
            self.key.pop();
        }
    }
}

//! Reads the tables behind completion: the fst of keys, and the bitmaps of letter pairs.

use fst::raw::{Fst, Node};
use fst::{Automaton, IntoStreamer, Streamer};
use skillfind_index_schema::KeyKind;
use tantivy::directory::OwnedBytes;

use super::Doc;
use super::file::table;

/// Maps keys to docs. Each key's value is where its docs start, so values rise with the keys, and
/// the docs of a whole prefix are one slice that a single descent finds.
pub(crate) struct KeyTable {
    fst: Fst<OwnedBytes>,
    docs: OwnedBytes,
}

/// A node of the fst, with the offsets of the docs of all keys below it.
struct Descent<'a> {
    node: Node<'a>,
    start: u64,
    end: u64,
}

impl KeyTable {
    pub(super) fn new(fst: OwnedBytes, docs: OwnedBytes) -> fst::Result<Self> {
        Ok(Self { fst: Fst::new(fst)?, docs })
    }

    fn descend(&self, kind: KeyKind, key: &str) -> Option<Descent<'_>> {
        let mut at = Descent { node: self.fst.root(), start: 0, end: (self.docs.len() / size_of::<Doc>()) as u64 };
        for byte in [kind as u8].into_iter().chain(key.bytes()) {
            let index = at.node.find_input(byte)?;
            if index + 1 < at.node.len() {
                at.end = at.start + at.node.transition(index + 1).out.value();
            }
            let transition = at.node.transition(index);
            at.start += transition.out.value();
            at.node = self.fst.node(transition.addr);
        }
        Some(at)
    }

    fn slice(&self, start: u64, end: u64) -> &[Doc] {
        table(&self.docs).get(start as usize..end as usize).unwrap_or_default()
    }

    /// The docs of one key, in order.
    pub(crate) fn exact(&self, kind: KeyKind, key: &str) -> &[Doc] {
        match self.descend(kind, key) {
            Some(Descent { node, start, end }) if node.is_final() => {
                self.slice(start, if node.is_empty() { end } else { start + node.transition(0).out.value() })
            }
            _ => &[],
        }
    }

    /// The docs of all keys that start with `prefix`, in no order and perhaps repeated.
    pub(crate) fn with_prefix(&self, kind: KeyKind, prefix: &str) -> &[Doc] {
        self.descend(kind, prefix).map_or(&[], |at| self.slice(at.start, at.end))
    }

    /// The first `limit` keys that start with `prefix`, with their docs.
    pub(crate) fn keys_with_prefix(&self, kind: KeyKind, prefix: &str, limit: usize) -> Vec<(String, &[Doc])> {
        let Some(Descent { mut end, .. }) = self.descend(kind, prefix) else { return Vec::new() };
        let tagged = format!("{}{prefix}", char::from(kind as u8));
        let mut stream = self.fst.search(fst::automaton::Str::new(&tagged).starts_with()).ge(&tagged).into_stream();
        let mut starts = Vec::new();
        while let Some((key, start)) = stream.next() {
            if starts.len() == limit {
                end = start.value();
                break;
            }
            starts.push((String::from_utf8_lossy(&key[1..]).into_owned(), start.value()));
        }
        let with_docs = |(key, start)| (key, self.slice(start, std::mem::replace(&mut end, start)));
        starts.into_iter().rev().map(with_docs).collect()
    }

    /// The lengths of the keys that `text` starts with.
    pub(crate) fn key_lengths_in<'a>(&'a self, kind: KeyKind, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let nodes = text.bytes().scan(self.follow(self.fst.root(), &[kind as u8]), |node, byte| {
            *node = self.follow((*node)?, &[byte]);
            *node
        });
        nodes.zip(1..).filter(|(node, _)| node.is_final()).map(|(_, length)| length)
    }

    /// The keys, or with `whole` unset the starts of keys, that `edits` typos turn `typed` into.
    /// A typo adds, drops or changes a character, or swaps two. The first `trusted` bytes have none.
    pub(crate) fn near(&self, kind: KeyKind, typed: &str, trusted: usize, edits: u8, whole: bool) -> Vec<String> {
        let (head, rest) = typed.as_bytes().split_at(typed.ceil_char_boundary(trusted));
        let mut walk = TypoWalk { table: self, whole, key: head.to_vec(), found: Vec::new() };
        if let Some(node) = self.follow(self.fst.root(), &[kind as u8]).and_then(|node| self.follow(node, head)) {
            walk.visit(node, rest, edits);
        }
        walk.found.sort_unstable();
        walk.found.dedup();
        walk.found
    }

    #[inline]
    fn follow<'a>(&'a self, node: Node<'a>, bytes: &[u8]) -> Option<Node<'a>> {
        bytes.iter().try_fold(node, |node, &byte| Some(self.fst.node(node.transition_addr(node.find_input(byte)?))))
    }
}

/// Tries each typo in turn along the fst. Building a Levenshtein automaton would cost more than
/// this whole walk.
struct TypoWalk<'a> {
    table: &'a KeyTable,
    whole: bool,
    /// The bytes that led to the current node.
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
    fn visit(&mut self, node: Node<'a>, rest: &[u8], edits: u8) {
        if edits == 0 || rest.is_empty() {
            if self.table.follow(node, rest).is_some_and(|end| end.is_final() || !self.whole) {
                self.found.push(String::from_utf8_lossy(&[&self.key, rest].concat()).into_owned());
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
            self.visit(node, after, edits - 1);
            let (second, beyond) = split_char(after);
            if !second.is_empty() {
                self.step(node, [second, first], beyond, edits - 1);
            }
        }
        self.any_char(node, None, [rest, after], edits - 1);
    }

    /// Follows the given characters, then goes on with `rest`.
    fn step(&mut self, node: Node<'a>, [one, two]: [&[u8]; 2], rest: &[u8], edits: u8) {
        if let Some(next) = self.table.follow(node, one).and_then(|node| self.table.follow(node, two)) {
            let length = self.key.len();
            self.key.extend(one.iter().chain(two));
            self.visit(next, rest, edits);
            self.key.truncate(length);
        }
    }

    /// Follows each character out of `node`, as one that was left out and as one that was mistyped.
    fn any_char(&mut self, node: Node<'a>, bytes_left: Option<usize>, rests: [&[u8]; 2], edits: u8) {
        // Scripts of three bytes a character have thousands, and their typos are not of this kind.
        for transition in node.transitions().take_while(|transition| char_length(transition.inp) < 3) {
            let next = self.table.fst.node(transition.addr);
            self.key.push(transition.inp);
            match bytes_left.unwrap_or_else(|| char_length(transition.inp)) - 1 {
                0 => rests.iter().for_each(|rest| self.visit(next, rest, edits)),
                more => self.any_char(next, Some(more), rests, edits),
            }
            self.key.pop();
        }
    }
}

/// For each two classes of bytes, the docs in whose name key the first comes before the second.
pub(crate) struct LetterPairs<'a>(pub(super) &'a [u64]);

impl<'a> LetterPairs<'a> {
    pub(super) const CLASSES: usize = 32;

    /// Each letter has a class of its own; all other bytes share six.
    pub(super) fn class(byte: u8) -> usize {
        usize::from(if byte.is_ascii_lowercase() { byte - b'a' } else { 26 + byte % 6 })
    }

    /// Whether every candidate for `key` is a match.
    pub(crate) fn are_exact_for(key: &str) -> bool {
        key.len() == 2 && key.bytes().all(|byte| byte.is_ascii_lowercase())
    }

    /// In order, a superset of the docs whose name keys hold the bytes of `key` in order.
    pub(crate) fn candidates(&self, key: &[u8]) -> impl Iterator<Item = Doc> + use<'a> {
        let words = self.0.len() / Self::CLASSES.pow(2);
        let bitmap = |first: u8, second: u8| {
            &self.0[(Self::class(first) * Self::CLASSES + Self::class(second)) * words..][..words]
        };
        let mut bitmaps: Vec<_> = key.windows(2).map(|pair| bitmap(pair[0], pair[1])).collect();
        bitmaps.extend(key.windows(3).map(|triple| bitmap(triple[0], triple[2])));
        (0..words).flat_map(move |word| {
            let mut bits = bitmaps.iter().fold(u64::MAX, |bits, bitmap| bits & bitmap[word]);
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(word as Doc * u64::BITS + bit)
            })
        })
    }
}

//! Reads the fst of names and headline words.

use fst::raw::{Fst, Node};
use fst::{Automaton, IntoStreamer, Streamer};
use skillfind_index_schema::derived::KeyKind;

use super::Doc;
use super::key_filter::{KeyFilter, Start};
use crate::store::{Section, table};

/// Maps keys to docs. Each key's value is where its docs start, so values rise with the keys, and
/// the docs of a whole prefix are one slice that a single descent finds.
pub(crate) struct KeyTable {
    pub(super) fst: Fst<Section>,
    docs: Section,
    filter: Section,
}

/// A node of the fst, with the offsets of the docs of all keys below it.
struct Descent<'a> {
    node: Node<'a>,
    start: u64,
    end: u64,
}

impl KeyTable {
    pub(super) fn new(fst: Section, docs: Section, filter: Section) -> fst::Result<Self> {
        Ok(Self { fst: Fst::new(fst)?, docs, filter })
    }

    #[inline]
    pub(super) fn filter(&self) -> KeyFilter<'_> {
        KeyFilter(table(&self.filter))
    }

    /// Like [`KeyTable::descend`], but mostly without a walk if no key starts so.
    fn find_prefix(&self, kind: KeyKind, prefix: &str) -> Option<Descent<'_>> {
        let start = Start::of(&[kind as u8]).then(Start::of(prefix.as_bytes()));
        self.filter().may_have_start(start).then(|| self.descend(kind, prefix))?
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
        if !self.filter().may_have_key(kind as u8, key.as_bytes()) {
            return &[];
        }
        match self.descend(kind, key) {
            Some(Descent { node, start, end }) if node.is_final() => {
                self.slice(start, if node.is_empty() { end } else { start + node.transition(0).out.value() })
            }
            _ => &[],
        }
    }

    /// The docs of all keys that start with `prefix`, in no order and perhaps repeated.
    pub(crate) fn with_prefix(&self, kind: KeyKind, prefix: &str) -> &[Doc] {
        self.find_prefix(kind, prefix).map_or(&[], |at| self.slice(at.start, at.end))
    }

    /// The first `limit` keys that start with `prefix`.
    pub(crate) fn keys_with_prefix(&self, kind: KeyKind, prefix: &str, limit: usize) -> Vec<String> {
        if self.find_prefix(kind, prefix).is_none() {
            return Vec::new();
        }
        let tagged = format!("{}{prefix}", char::from(kind as u8));
        let mut stream = self.fst.search(fst::automaton::Str::new(&tagged).starts_with()).ge(&tagged).into_stream();
        let keys = std::iter::from_fn(|| stream.next().map(|(key, _)| String::from_utf8_lossy(&key[1..]).into_owned()));
        keys.take(limit).collect()
    }

    /// The lengths of the keys that `text` starts with.
    pub(crate) fn key_lengths_in<'a>(&'a self, kind: KeyKind, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let nodes = text.bytes().scan(self.follow(self.fst.root(), &[kind as u8]), |node, byte| {
            *node = self.follow((*node)?, &[byte]);
            *node
        });
        nodes.zip(1..).filter(|(node, _)| node.is_final()).map(|(_, length)| length)
    }

    #[inline]
    pub(super) fn follow<'a>(&'a self, node: Node<'a>, bytes: &[u8]) -> Option<Node<'a>> {
        bytes.iter().try_fold(node, |node, &byte| Some(self.fst.node(node.transition_addr(node.find_input(byte)?))))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::index::{Extent, Typos};

    /// Each word has its own place among them as its one doc.
    fn table_of(words: &BTreeSet<String>) -> KeyTable {
        let keys: Vec<_> = words.iter().map(|word| format!("{}{word}", char::from(KeyKind::Word as u8))).collect();
        let fst = fst::Map::from_iter(keys.iter().zip(0..)).unwrap().into_fst().into_inner();
        let docs = (0..keys.len() as Doc).flat_map(Doc::to_le_bytes).collect::<Vec<_>>();
        let filter = KeyFilter::build(keys.iter().map(String::as_bytes));
        KeyTable::new(Section::new(fst), Section::new(docs), Section::new(filter)).unwrap()
    }

    #[test]
    fn look_ups_agree_with_testing_every_key() {
        let mut rng = fastrand::Rng::with_seed(30);
        let mut word = || -> String { (0..rng.usize(1..11)).map(|_| rng.choice(['a', 'b', 'é']).unwrap()).collect() };
        let words: BTreeSet<_> = (0..600).map(|_| word()).collect();
        let table = table_of(&words);
        for typed in (0..200).map(|_| word()) {
            let docs = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<Doc> {
                words.iter().zip(0..).filter(|(word, _)| is_wanted(word)).map(|(_, doc)| doc).collect()
            };
            assert_eq!(table.exact(KeyKind::Word, &typed), docs(&|word| word == typed));
            assert_eq!(table.with_prefix(KeyKind::Word, &typed), docs(&|word| word.starts_with(&typed)));

            let longer: Vec<_> = words.iter().filter(|word| word.starts_with(&typed)).take(5).cloned().collect();
            assert_eq!(table.keys_with_prefix(KeyKind::Word, &typed, 5), longer);
            let near: Vec<_> = words.iter().filter(|word| strsim::osa_distance(word, &typed) <= 1).cloned().collect();
            assert_eq!(table.near(KeyKind::Word, &typed, Typos::ONE, Extent::Whole), near, "{typed}");
        }
    }
}

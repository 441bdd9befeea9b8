//! Builds the tables behind completion, and behind finding a skill or a publisher by name.

use std::io;

use skillfind_index_schema::JaggedBuilder;
use skillfind_index_schema::derived::{KeyKind, RowField, section};

use super::arrange::ArrangedDoc;
use crate::index::LetterPairs;
use crate::index::key_filter::KeyFilter;
use crate::interner::Interner;
use crate::text::{self, NameKey, Role, name_key};

/// Half of all publishers have one of these in their names, so they tell none from another.
const GENERIC_TERMS: [&str; 6] = ["agent", "ai", "code", "plugin", "skill", "tool"];

/// The sections, by name. `publishers` come with their places among the facets, in that order.
pub(super) fn build(
    docs: &[ArrangedDoc<'_>],
    publishers: &[(String, u32)],
) -> io::Result<[(&'static str, Vec<u8>); 5]> {
    let mut keys = Keys::default();
    let mut name_keys = JaggedBuilder::default();
    for (arranged, doc) in docs.iter().zip(0..) {
        let name = NameKey::new(arranged.copies()[0].bare_name());
        name_keys.push(name.key.as_bytes());
        add_names(&mut keys, arranged, &name, doc);
        add_headline_words(&mut keys, arranged, doc);
    }
    for (publisher, facet) in publishers {
        for term in publisher_terms(publisher) {
            keys.add(KeyKind::Publisher, &term, *facet);
        }
    }
    let [fst, filter, values] = keys.finish().map_err(io::Error::other)?;
    Ok([
        (section::KEYS, fst),
        (section::KEY_FILTER, filter),
        (section::KEY_DOCS, values),
        (section::LETTER_PAIRS, LetterPairs::build(name_keys.lists())),
        (section::NAME_KEYS, name_keys.to_bytes()),
    ])
}

fn add_names(keys: &mut Keys, arranged: &ArrangedDoc<'_>, name: &NameKey, doc: u32) {
    keys.add(KeyKind::Name, &name.key, doc);
    for &start in name.word_starts.iter().skip(1) {
        keys.add(KeyKind::LaterWord, &name.key[start..], doc);
    }
    if name.word_starts.len() > 1 {
        keys.add(KeyKind::Initials, &name.initials(), doc);
    }
    for copy in arranged.copies() {
        if let Some(plugin) = copy.optional(RowField::Plugin) {
            keys.add(KeyKind::Qualified, &(name_key(plugin) + &name.key), doc);
        }
        if let Some(alias) = copy.optional(RowField::Alias) {
            keys.add(KeyKind::Folder, &name_key(alias), doc);
        }
    }
}

fn add_headline_words(keys: &mut Keys, arranged: &ArrangedDoc<'_>, doc: u32) {
    let row = arranged.copies()[0];
    for headline in [row.bare_name(), row.field(RowField::Description)] {
        text::tokens(&text::fold(headline), |token, role| {
            if role == Role::Word || token.starts_with(text::is_ideographic) {
                keys.add(KeyKind::Word, &text::lowercase(token), doc);
            }
        });
    }
}

/// The terms by which people know a publisher: its owner's words, and its own name if that is one word.
/// The other words of a repository's name say what it holds, as `code` does in `acme/code-review`.
fn publisher_terms(publisher: &str) -> Vec<String> {
    let (owner, name) = match publisher.rsplit_once(['/', '+']) {
        Some((before, name)) => (before.rsplit('/').next().unwrap_or(before), name),
        None => (publisher, ""),
    };
    let one_word_name = if name.chars().all(char::is_alphanumeric) { name } else { "" };
    let mut terms = Vec::new();
    text::tokens(&text::fold(&format!("{owner} {one_word_name}")), |token, role| {
        let word = text::lowercase(token);
        let term = text::term(&word);
        if role != Role::Part && word.len() > 1 && !text::is_stop_word(&word) && !GENERIC_TERMS.contains(&&*term) {
            terms.push(term.into_owned());
        }
    });
    terms
}

/// Keys and their values. Each key's values are added in order.
#[derive(Default)]
struct Keys {
    interner: Interner,
    /// The number of a key, and one of its values.
    pairs: Vec<(u32, u32)>,
    /// For each key, how many values it has, and the last of them.
    tallies: Vec<(u32, Option<u32>)>,
    tagged: Vec<u8>,
}

impl Keys {
    fn add(&mut self, kind: KeyKind, key: &str, value: u32) {
        self.tagged.clear();
        self.tagged.push(kind as u8);
        self.tagged.extend_from_slice(key.as_bytes());
        let number = self.interner.number(&self.tagged);
        if number as usize == self.tallies.len() {
            self.tallies.push((0, None));
        }
        let (count, last) = &mut self.tallies[number as usize];
        if last.replace(value) != Some(value) {
            *count += 1;
            self.pairs.push((number, value));
        }
    }

    /// The fst, its filter, and the values that it points into.
    fn finish(self) -> fst::Result<[Vec<u8>; 3]> {
        let (mut fst, mut next_place, mut start) = (fst::MapBuilder::memory(), vec![0; self.tallies.len()], 0);
        let (order, keys) = (self.interner.sorted(), self.interner.strings.lists());
        let filter = KeyFilter::build(order.iter().map(|&number| keys.get(number as usize)));
        for number in order.into_iter().map(|number| number as usize) {
            fst.insert(keys.get(number), u64::from(start))?;
            next_place[number] = start;
            start += self.tallies[number].0;
        }
        let mut values = vec![[0; size_of::<u32>()]; self.pairs.len()];
        for (number, value) in self.pairs {
            let place = &mut next_place[number as usize];
            values[*place as usize] = value.to_le_bytes();
            *place += 1;
        }
        Ok([fst.into_inner()?, filter, values.into_flattened()])
    }
}

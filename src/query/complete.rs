//! Completion in strict tiers. Within a tier, the shorter name comes first.

use serde::{Deserialize, Serialize};
use skillfind_index_schema::derived::KeyKind;

use super::Selection;
use super::names::{Closeness, namesakes};
use super::picker::{Lowest, Picker};
use crate::index::{Doc, Extent, Layer, LetterPairs, Order, Row, Typos};
use crate::limits;
use crate::text::{self, PlainName, Spelling};

/// With fewer characters than this, one typo turns anything into the start of some name.
const SHORTEST_TYPO: usize = 4;

/// How a row matches what was typed, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tier {
    /// It is the name.
    Exact,
    /// The name starts with it.
    Prefix,
    /// A later word of the name starts with it.
    Word,
    /// The name of the skill's folder or plugin starts with it.
    Alias,
    /// It is the first letters of the name's words.
    Initials,
    /// The name has its letters in order.
    Letters,
    /// It is one typo from the start of a word of the name.
    Typo,
    /// A word of the description starts with it.
    Description,
}

/// The first `wanted` rows for `typed`. If nothing is typed, that is all of them by name.
pub(crate) fn complete(selection: &Selection<'_>, typed: &str, wanted: usize) -> Vec<(Doc, Tier)> {
    let mut picker = Picker::new(selection, wanted);
    if typed.is_empty() {
        picker.take_in_order(Tier::Prefix, selection.stack.sorted(Order::Name, |doc| selection.includes(doc)));
    }
    let named = namesakes(selection, typed).into_iter().filter(|named| named.closeness != Closeness::Folder);
    picker.take_in_order(Tier::Exact, named.map(|named| named.doc));
    let key = text::name_key(typed);
    if key.is_empty() || key.len() > 4 * limits::NAME_CHARS {
        return picker.picked;
    }

    let names: &[KeyKind] = if typed.contains(':') { &[KeyKind::Qualified, KeyKind::Name] } else { &[KeyKind::Name] };
    let by_prefix = [
        (Tier::Prefix, names),
        (Tier::Word, &[KeyKind::LaterWord]),
        (Tier::Alias, &[KeyKind::Folder, KeyKind::Qualified]),
        (Tier::Initials, &[KeyKind::Initials]),
    ];
    for (tier, kinds) in by_prefix {
        picker.take(tier, |layer, lowest| {
            kinds.iter().for_each(|&kind| lowest.offer(layer.index.keys.with_prefix(kind, &key), |_| true));
        });
    }
    let length = key.chars().count();
    if length > 1 {
        picker.take(Tier::Letters, |layer, lowest| offer_with_letters(layer, &key, lowest));
    }
    for kind in [KeyKind::Name, KeyKind::LaterWord].into_iter().filter(|_| length >= SHORTEST_TYPO) {
        picker.take(Tier::Typo, |layer, lowest| {
            for start in layer.index.keys.near(kind, &key, Typos::ONE, Extent::Start) {
                lowest.offer(layer.index.keys.with_prefix(kind, &start), |_| true);
            }
        });
    }
    picker.take(Tier::Description, |layer, lowest| offer_with_words(layer, typed, lowest));
    picker.picked
}

/// Offers the docs whose names have the letters of `key` in order.
fn offer_with_letters(layer: &Layer, key: &str, lowest: &mut Lowest<'_>) {
    let (name_keys, is_sure) = (layer.index.name_keys(), LetterPairs::are_exact_for(key));
    let has_letters = |doc: &Doc| is_sure || has_in_order(name_keys.get(*doc as usize), key);
    lowest.offer_in_order(layer.index.letter_pairs().candidates(key.as_bytes()).filter(has_letters));
}

/// Offers the docs whose name or description has each typed word, of which the last may be unfinished.
fn offer_with_words(layer: &Layer, typed: &str, lowest: &mut Lowest<'_>) {
    let (keys, folded, mut words) = (&layer.index.keys, text::fold(typed), Vec::new());
    text::words(&folded, |word| words.push(text::lowercase(&folded[word])));
    if let Some((last, earlier)) = words.split_last() {
        let required: Vec<_> = earlier.iter().map(|word| keys.exact(KeyKind::Word, word)).collect();
        let has_all = |doc| required.iter().all(|docs| docs.binary_search(&doc).is_ok());
        lowest.offer(keys.with_prefix(KeyKind::Word, last), has_all);
    }
}

fn has_in_order(name: &[u8], key: &str) -> bool {
    if let Some(name) = PlainName::new(name) {
        name.places_in_order(key.as_bytes()).count() == key.len()
    } else {
        let mut letters = str::from_utf8(name).unwrap_or_default().chars();
        key.chars().all(|wanted| letters.any(|own| own == wanted))
    }
}

/// The characters of a row's name, counted from 0, that the name key `key` matched in `tier`.
pub(crate) fn positions(row: &Row<'_>, key: &str, is_qualified: bool, tier: Tier) -> Vec<u32> {
    let name = if is_qualified || tier == Tier::Alias { row.name() } else { row.bare_name() };
    let first = row.name()[..row.name().len() - name.len()].chars().count() as u32;
    match tier {
        Tier::Exact | Tier::Prefix | Tier::Word | Tier::Alias => Spelling::Run.positions(name, first, key),
        Tier::Initials => Spelling::Initials.positions(name, first, key),
        Tier::Letters | Tier::Typo => Spelling::Scattered.positions(name, first, key),
        Tier::Description => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::testing::{random_stack, random_words};
    use crate::query::{Audience, Filter};

    /// The tier of one row, straight from the definitions. Typos of the first word come first.
    fn tier_of(row: &Row<'_>, typed: &str) -> Option<(Tier, bool)> {
        let words: Vec<_> = row.name().split('-').collect();
        let (key, later) = (words.concat(), (1..words.len()).map(|from| words[from..].concat()).collect::<Vec<_>>());
        let initials: String = words.iter().filter_map(|word| word.chars().next()).collect();
        let has_typo = |key: &String| {
            (0..=key.len()).filter_map(|end| key.get(..end)).any(|start| strsim::osa_distance(start, typed) <= 1)
        };
        let may_have_typo = typed.chars().count() >= SHORTEST_TYPO;
        let mut letters = key.chars();
        let tiers = [
            (Tier::Exact, false, row.name() == typed),
            (Tier::Exact, true, key == typed),
            (Tier::Prefix, false, key.starts_with(typed)),
            (Tier::Word, false, later.iter().any(|rest| rest.starts_with(typed))),
            (Tier::Initials, false, initials.starts_with(typed)),
            (Tier::Letters, false, typed.chars().count() > 1 && typed.chars().all(|c| letters.any(|own| own == c))),
            (Tier::Typo, false, may_have_typo && has_typo(&key)),
            (Tier::Typo, true, may_have_typo && later.iter().any(has_typo)),
            (Tier::Description, false, row.description().split(' ').any(|word| word.starts_with(typed))),
        ];
        tiers.into_iter().find(|(.., matches)| *matches).map(|(tier, is_later, _)| (tier, is_later))
    }

    #[test]
    fn the_fst_agrees_with_testing_every_name() {
        let mut rng = fastrand::Rng::with_seed(4);
        let stack = random_stack(&mut rng, 400, 60);
        let selection = Selection::new(&stack, &Filter { ungrouped: true, ..Audience::Model.into() });
        for _ in 0..200 {
            let typed: String = random_words(&mut rng, 2..3, "").chars().take(rng.usize(1..8)).collect();
            let wanted = rng.usize(1..400);
            let docs = (0..400).filter(|&doc| selection.includes(doc));
            let mut expected: Vec<_> =
                docs.filter_map(|doc| Some((tier_of(&stack.row(doc, stack.leading_row(doc)), &typed)?, doc))).collect();
            expected.sort_unstable();
            let expected: Vec<_> = expected.into_iter().take(wanted).map(|((tier, _), doc)| (doc, tier)).collect();
            assert_eq!(complete(&selection, &typed, wanted), expected, "{typed}");
        }
    }
}

//! Finds skills by what they are called.

use skillfind_index_schema::KeyKind;

use super::Sieve;
use crate::index::{Doc, Index, Scope, command_word};
use crate::{limits, text};

/// Every admitted doc that `name` names, with how closely, closest first: as written, then
/// ignoring case, then ignoring separators too, then as the name of its folder. A name
/// after a row's qualifier means that row alone.
pub(crate) fn namesakes(index: &Index, sieve: &Sieve<'_>, name: &str) -> Vec<(u8, Doc)> {
    let name = name.trim();
    let qualified = name.find(':').and_then(|colon| {
        let (qualifier, bare) = name.split_at(colon + 1);
        by_key(index, sieve, bare)
            .into_iter()
            .find(|&(closeness, doc)| closeness == 0 && index.row(doc).qualifier() == qualifier.as_bytes())
    });
    qualified.map_or_else(|| by_key(index, sieve, name), |only| vec![only])
}

fn by_key(index: &Index, sieve: &Sieve<'_>, name: &str) -> Vec<(u8, Doc)> {
    if name.len() > 8 * limits::NAME_CHARS {
        return Vec::new();
    }
    let key = text::name_key(name);
    let mut found = Vec::new();
    for kind in [KeyKind::Name, KeyKind::Qualified, KeyKind::Folder] {
        if kind == KeyKind::Qualified && !name.contains(':') {
            continue;
        }
        for &doc in index.keys.exact(kind, &key).iter().filter(|&&doc| sieve.admits(doc)) {
            let row = index.row(doc);
            let is_as_written = [row.name(), row.bare_name()]
                .iter()
                .any(|own| command_word(own).eq_ignore_ascii_case(&command_word(name)));
            match kind {
                KeyKind::Folder if !key.is_empty() => found.push((2, doc)),
                _ if is_as_written => found.push((0, doc)),
                // A name of symbols alone has an empty key, which any query of symbols would share.
                _ if !key.is_empty() => found.push((1, doc)),
                _ => {}
            }
        }
    }
    found.sort_unstable_by_key(|&(closeness, doc)| (doc, closeness));
    found.dedup_by_key(|(_, doc)| *doc);
    found.sort_unstable();
    found
}

/// The doc that shows the skill or copy with this id, and the frame to read.
pub(crate) fn resolve_id(index: &Index, sieve: &Sieve<'_>, id: &str) -> Option<(Doc, u64)> {
    index.find_id(id).map(|entry| (entry.doc as Doc, entry.frame)).filter(|&(doc, _)| sieve.admits_by_id(doc))
}

/// The doc that a name means, and the frame to read.
pub(crate) fn resolve(index: &Index, sieve: &Sieve<'_>, name: &str) -> Option<(Doc, u64)> {
    let mut rows: Vec<_> =
        namesakes(index, sieve, name).into_iter().map(|(closeness, doc)| (closeness, index.row(doc))).collect();
    rows.sort_by_key(|(closeness, row)| (row.is_shadowed() || row.is_disabled(), *closeness));
    let (closest, row) = rows.first()?;
    // A plugin's skill answers to its bare name only while no other plugin's does.
    let is_rival = |(closeness, other): &(u8, crate::Row<'_>)| {
        closeness == closest && other.name() != row.name() && other.plugin() != row.plugin()
    };
    let is_ambiguous = row.scope() == Scope::Plugin && !name.contains(':') && rows.iter().any(is_rival);
    (!is_ambiguous).then_some((row.doc, row.entry.frame))
}

/// Docs whose names are two typos from `name`, for when completion has nothing to suggest.
pub(crate) fn similar(index: &Index, sieve: &Sieve<'_>, name: &str) -> Vec<Doc> {
    let key = text::name_key(&text::shorten(name, limits::NAME_CHARS));
    let near = index.keys.near(KeyKind::Name, &key, 1, if key.len() < 6 { 1 } else { 2 }, true);
    near.iter().flat_map(|key| index.keys.exact(KeyKind::Name, key)).copied().filter(|&doc| sieve.admits(doc)).collect()
}

//! Settles which skills are one and the same, and who has each name.

use foldhash::{HashMap, HashSet};
use skillfind_index_schema::flag;

use super::Survey;
use super::hosts::Clash;
use crate::index::build::{Listing, collapse};
use crate::index::{Scope, command_word};
use crate::{Problem, ProblemKind};

impl Survey<'_> {
    /// Puts `listings`, which come in the order of their folders, in the order of precedence.
    pub(super) fn settle(&self, listings: &mut Vec<Listing>, problems: &mut Vec<Problem>) {
        let rules = self.host.rules();
        let rank = |scope| rules.precedence.iter().position(|ranked| *ranked == scope);
        if rules.clash == Clash::Last && self.roots.iter().all(|root| root.scope != Scope::Root) {
            listings.reverse();
        }
        listings.sort_by_key(|listing| (listing.flags & flag::DISABLED, rank(listing.scope)));

        // Two plugins may ship one text, but each resolves its variables to its own folder.
        let outside_plugins: HashSet<_> = listings
            .iter()
            .filter(|listing| listing.scope != Scope::Plugin)
            .map(|listing| listing.content_hash)
            .collect();
        collapse(listings, |listing| {
            (listing.content_hash, (!outside_plugins.contains(&listing.content_hash)).then(|| listing.plugin.clone()))
        });

        let mut winners = HashMap::default();
        for at in 0..listings.len() {
            let name = command_word(&listings[at].shown_name()).to_lowercase();
            let winner = *winners.entry(name).or_insert(at);
            if winner == at || rules.clash == Clash::Both || listings[at].flags & flag::DISABLED != 0 {
                continue;
            }
            let [winner, loser] = listings.get_disjoint_mut([winner, at]).expect("the two differ");
            let reason = format!("the name `{}` belongs to {}", loser.shown_name(), place(winner));
            problems.push(
                Problem::new(ProblemKind::Shadowed, reason, format!("rename one, or use the id {}", loser.id))
                    .at(place(loser)),
            );
            loser.flags |= flag::SHADOWED;
            loser.local.get_or_insert_default().shadowed_by = Some(winner.id.to_string());
        }
    }
}

/// A built-in skill has no path.
pub(super) fn place(listing: &Listing) -> &str {
    if listing.path.is_empty() { &listing.id } else { &listing.path }
}

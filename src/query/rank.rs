//! Puts a query's matches in order.
//!
//! The order is the same whichever page is asked for. It has three stretches:
//!
//! 1. The best matches by words, the nearest by meaning and the query's namesakes, by words and meaning together.
//! 2. The other matches in the lists that the plan reads, by words alone.
//! 3. The skills that only the deeper lists have.

use super::arrange::{Favoured, Matches, Ranked, arrange};
use super::clause::Plan;
use super::scores::{self, Scored};
use super::{Selection, nearest, tuning};
use crate::Result;
use crate::index::{Doc, standing};

/// The first `wanted` rows.
pub(crate) fn search(selection: &Selection<'_>, plan: &Plan, query: &str, wanted: usize) -> Result<Vec<Ranked>> {
    let favoured = Favoured::by(selection, query);
    let mut apart: Vec<Scored> = found_without_words(selection, plan, &favoured).map(|doc| (doc, 0)).collect();
    apart.sort_unstable();
    apart.dedup();
    // Forks share a row, so more docs are needed than rows. If they still run out, it starts again with more.
    let mut fetched = tuning::RERANKED.max(wanted.saturating_add(if selection.is_grouped { wanted / 2 } else { 0 }));
    loop {
        let mut by_words = scores::best(selection, plan, &mut apart, fetched)?;
        // Their order matters only if some are not to be ranked again.
        if by_words.len() > tuning::RERANKED {
            scores::sort(selection, &mut by_words);
        }
        let has_all = by_words.len() < fetched;
        let mut matches = blend(selection, plan, &favoured, &apart, &by_words, has_all);
        let mut rows = arrange(selection, &favoured, &matches, wanted);
        if rows.len() < wanted && has_all && plan.leaves_matches_unread() {
            append_unread(selection, plan, &mut matches.ordered)?;
            rows = arrange(selection, &favoured, &matches, wanted);
        }
        if rows.len() >= wanted || has_all {
            return Ok(rows.finish());
        }
        fetched = fetched.saturating_mul(4);
    }
}

/// The docs that a search finds even if no clause matches them.
fn found_without_words(selection: &Selection<'_>, plan: &Plan, favoured: &Favoured) -> impl Iterator<Item = Doc> {
    let near = nearest::nearest(selection, plan).into_iter().filter(|&doc| selection.includes(doc));
    favoured.docs().chain(near)
}

/// For each doc, whether some page of the search has it or its group.
pub(crate) fn every_match(selection: &Selection<'_>, plan: &Plan, query: &str) -> Result<Vec<bool>> {
    let points = scores::of_all_docs(selection, plan)?;
    let mut matches: Vec<_> =
        points.into_iter().zip(0..).map(|(points, doc)| points > 0 && selection.includes(doc)).collect();
    found_without_words(selection, plan, &Favoured::by(selection, query)).for_each(|doc| matches[doc as usize] = true);
    Ok(matches)
}

fn blend(
    selection: &Selection<'_>,
    plan: &Plan,
    favoured: &Favoured,
    apart: &[Scored],
    by_words: &[Scored],
    has_all: bool,
) -> Matches {
    let (stack, points_per_unit) = (selection.stack, plan.scale().points_per_unit);
    let by_words_alone = |&(doc, points): &Scored| Ranked::new(doc, f32::from(points) / points_per_unit);
    let (reranked, rest) = by_words.split_at(by_words.len().min(tuning::RERANKED));
    let mut ordered = Vec::with_capacity(apart.len() + by_words.len());
    ordered.extend(apart.iter().chain(reranked).map(by_words_alone));

    let best_by_words =
        ordered.iter().map(|row| row.score / standing::factor(stack.standing_of(row.doc))).fold(0.0, f32::max);
    let full_meaning = meaning_share(selection) * if best_by_words > 0.0 { best_by_words } else { 1.0 };
    let likenesses = nearest::likenesses(stack, &plan.meaning, ordered.iter().map(|row| row.doc));
    let greatest = likenesses.iter().copied().fold(0.0, f32::max);
    for (row, likeness) in ordered.iter_mut().zip(likenesses) {
        row.likeness = likeness;
        // No skill may pass one that has a rare word of the query merely by seeming more like it.
        let has_rare_word = plan.with_rare_word.binary_search(&row.doc).is_ok();
        row.meaning = full_meaning * if has_rare_word { greatest } else { likeness };
        row.score += row.meaning * standing::factor(stack.standing_of(row.doc));
    }
    let favourites = favoured.score(selection, plan, &mut ordered[..apart.len()]);
    ordered.extend(rest.iter().map(by_words_alone));
    if let Some(last) = by_words.iter().min_by_key(|&&(_, points)| points).filter(|_| !has_all) {
        // Docs that have not been fetched may score more than these, so their places are not known yet.
        let least_known = by_words_alone(last).score;
        ordered.retain(|row| row.score > least_known);
    }
    let ordered = sorted(selection, &ordered);
    Matches { favourites, are_crowded: ordered.len() > tuning::FIRST_PAGE, ordered }
}

/// What a likeness of 1 adds, as a share of the best score by words.
fn meaning_share(selection: &Selection<'_>) -> f32 {
    let skills = (selection.visible_count() as f32).max(tuning::FEWEST_SKILLS);
    tuning::MEANING * (tuning::REFERENCE_SKILLS / skills).powf(tuning::MEANING_POWER_OF_FEWNESS)
}

fn sorted(selection: &Selection<'_>, rows: &[Ranked]) -> Vec<Ranked> {
    // Numbers sort far sooner than rows do, and the bits of floats that are not negative sort as the floats do.
    let key = |(row, place): (&Ranked, u64)| u64::from(!row.score.to_bits()) << 32 | place;
    let mut keys: Vec<_> = rows.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    let mut rows: Vec<_> = keys.into_iter().map(|key| rows[key as u32 as usize]).collect();
    for tied in rows.chunk_by_mut(|a, b| a.score == b.score).filter(|tied| tied.len() > 1) {
        selection.stack.sort_as_numbered(tied, |row| row.doc);
    }
    rows
}

/// Appends the matches that only the deeper lists have.
fn append_unread(selection: &Selection<'_>, plan: &Plan, ordered: &mut Vec<Ranked>) -> Result<()> {
    let mut points = scores::of_all_docs(selection, plan)?;
    ordered.iter().for_each(|row| points[row.doc as usize] = 0);
    let mut unread: Vec<Scored> =
        (0..).zip(points).filter(|&(doc, points)| points > 0 && selection.includes(doc)).collect();
    scores::sort(selection, &mut unread);
    // Their points are on another scale, and no row may score more than the one above it.
    let (most, points_per_unit) = (ordered.last().map_or(f32::MAX, |row| row.score), plan.scale().points_per_unit);
    ordered.extend(
        unread.into_iter().map(|(doc, points)| Ranked::new(doc, most.min(f32::from(points) / points_per_unit))),
    );
    Ok(())
}

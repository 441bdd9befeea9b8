//! Second guesses at a word: that it is unfinished, misspelt, or two words in one.
//! They come from the names and descriptions that the asker may see, and from no others.

use std::cmp::Reverse;

use skillfind_index_schema::{KeyKind, Payload};

use super::clause::{Correction, Match};
use super::plan::{Planner, SHORT_QUERY_WORDS, Word};
use crate::index::Doc;
use crate::{Result, limits, text};

const GUESS: f32 = 0.7;
/// A word's guesses are the most used ones among this many that start with it.
const COMPLETIONS_SEEN: usize = 48;
const MAX_ALTERNATIVES: usize = 3;
/// Somebody has made most typos in some skill. One is still taken for a typo if its correction
/// is in this many times as many descriptions as it is in skills.
const TYPO_RATIO: usize = 20;

/// Adds the guesses at `words[at]`, whose own clause is `own`. Returns the clause that now stands for it.
pub(super) fn alternatives(
    planner: &mut Planner<'_>,
    words: &[Word],
    at: usize,
    own: Option<usize>,
) -> Result<Option<usize>> {
    let word = &words[at];
    let skills = visible_skills(planner, own)?;
    let (is_rare, is_last) = (skills < limits::PAGE, at + 1 == words.len());
    if !is_rare && !is_last
        || word.lower.starts_with(text::is_ideographic)
        || !word.lower.chars().all(char::is_alphanumeric)
    {
        return Ok(own);
    }
    let is_short_query = words.len() <= SHORT_QUERY_WORDS;
    let in_headlines = planner.index.keys.exact(KeyKind::Word, &word.lower);
    let is_strange = !in_headlines.iter().any(|&doc| planner.sieve.admits(doc));
    let first_new = planner.plan.clauses.len();
    let length = word.lower.chars().count();

    let shortest = if skills > 0 { 4 } else { 2 + usize::from(words.len() > 1) };
    let may_be_unfinished = is_short_query && length >= shortest && (is_strange || is_rare && is_last);
    let mut guesses = (if may_be_unfinished { completions(planner, word) } else { Vec::new() }, Match::Completed);
    if guesses.0.is_empty()
        && is_rare
        // A word is no typo just because the chosen category lacks it.
        && !in_headlines.iter().any(|&doc| planner.sieve.may_see(doc))
        && length >= 4
        && !word.lower.contains(|c: char| c.is_ascii_digit())
    {
        guesses = (corrections(planner, word, skills, is_short_query && skills == 0 && length >= 8), Match::Corrected);
    }

    let mut best = None;
    for (guess, share) in &guesses.0 {
        let place = planner.add(&text::term(guess), guesses.1, word.emphasis * GUESS * share)?;
        if best.is_none() && (skills == 0 || guesses.1 == Match::Corrected) {
            planner.plan.corrections.push(Correction { from: word.lower.clone(), to: guess.clone() });
            best = place;
        }
    }
    if let Some(own) = own.filter(|_| skills > 0 && words.len() == 1) {
        // Even the faintest true match then beats a skill that has every guess in its name.
        let ceiling = planner.plan.clauses[own].weight / (Payload::MAX_WEIGHT as f32 * 1.2);
        let guessed = &mut planner.plan.clauses[first_new..];
        let total: f32 = guessed.iter().map(|clause| clause.weight).sum();
        guessed.iter_mut().for_each(|clause| clause.weight *= ceiling / total);
    }
    if is_rare && (skills == 0 || words.len() <= 3) {
        split(planner, word)?;
    }
    Ok(best.or(own))
}

/// How many skills have a clause's term. Hidden ones are left out where that can matter.
fn visible_skills(planner: &Planner<'_>, clause: Option<usize>) -> Result<usize> {
    let Some(term) = clause.map(|place| &planner.plan.clauses[place].term) else { return Ok(0) };
    if term.info.doc_freq as usize >= limits::PAGE {
        return Ok(term.info.doc_freq as usize);
    }
    Ok(term.postings(planner.index)?.docs().iter().filter(|&&doc| planner.sieve.admits(doc)).count())
}

fn completions(planner: &Planner<'_>, word: &Word) -> Vec<(String, f32)> {
    most_used(planner, word, planner.index.keys.keys_with_prefix(KeyKind::Word, &word.lower, COMPLETIONS_SEEN))
}

fn corrections(planner: &Planner<'_>, word: &Word, skills: usize, allows_two_typos: bool) -> Vec<(String, f32)> {
    let keys = &planner.index.keys;
    let near = |trusted, edits| {
        let near = keys.near(KeyKind::Word, &word.lower, trusted, edits, true).into_iter().map(|key| {
            let docs = keys.exact(KeyKind::Word, &key);
            (key, docs)
        });
        most_used(planner, word, near.filter(|(_, docs)| docs.len() >= skills * TYPO_RATIO).collect())
    };
    let found = near(0, 1);
    // Two typos anywhere would cost a hundred times as much, and people get a word's start right.
    if found.is_empty() && allows_two_typos { near(3, 2) } else { found }
}

/// The most used candidates, one for each stem, with how much each should count.
fn most_used(planner: &Planner<'_>, word: &Word, mut candidates: Vec<(String, &[Doc])>) -> Vec<(String, f32)> {
    candidates.retain(|(_, docs)| docs.iter().any(|&doc| planner.sieve.admits(doc)));
    candidates.sort_unstable_by(|a, b| (Reverse(a.1.len()), &a.0).cmp(&(Reverse(b.1.len()), &b.0)));
    let mut stems = vec![word.stem.clone()];
    let mut is_new = |candidate: &str| {
        let stem = text::term(candidate).into_owned();
        let is_new = !stems.contains(&stem) && !text::is_stop_word(candidate);
        stems.push(stem);
        is_new
    };
    let most = candidates.first().map_or(1, |(_, docs)| docs.len());
    // A rare word weighs more than a common one, which would put the unlikely guess first.
    let likely = candidates
        .into_iter()
        .take_while(|(_, docs)| docs.len() * 20 >= most)
        .filter(|(candidate, _)| is_new(candidate));
    likely
        .take(MAX_ALTERNATIVES)
        .map(|(candidate, docs)| (candidate, (docs.len() as f32 / most as f32).sqrt()))
        .collect()
}

/// Lets `nextjs` find `next js`.
fn split(planner: &mut Planner<'_>, word: &Word) -> Result<()> {
    let keys = &planner.index.keys;
    let halves =
        keys.key_lengths_in(KeyKind::Word, &word.lower).filter_map(|length| word.lower.split_at_checked(length));
    let uses =
        |half: &str| if half.len() < 2 || text::is_stop_word(half) { 0 } else { keys.exact(KeyKind::Word, half).len() };
    match halves.map(|(first, second)| (uses(second).min(uses(first)), first, second)).max() {
        Some((1.., first, second)) => {
            planner.add_pair([&text::term(first), &text::term(second)], Match::Split, word.emphasis * GUESS)
        }
        _ => Ok(()),
    }
}

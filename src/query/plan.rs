//! From the text of a query to its [`Plan`].

use skillfind_index_schema::derived::KeyKind;
use skillfind_index_schema::{Depth, Payload, Usage};

use super::clause::{Clause, Match, Plan, PublisherClause};
use super::planner::{ClauseNumber, Planner};
use super::translate::add_translations;
use super::words::{Foreign, Query, Word};
use super::{Selection, guess, tuning};
use crate::index::Doc;
use crate::meaning::{self, Entry, Vector};
use crate::{Result, text};

/// The plan depends on what the asker may see. What they have chosen changes only how deep it reads.
pub(crate) fn plan(selection: &Selection<'_>, query: &str) -> Result<Plan> {
    let Query { words, foreign, is_surely_foreign } = Query::new(query);
    let mut planner = Planner::new(selection, words.len());
    let mut own = add_words(&mut planner, &words)?;
    let publishers: Vec<_> =
        words.iter().zip(&own).map(|(word, &own)| publisher(&planner, &words, word, own)).collect();
    let with_rare_word = with_rare_word(&planner, &words, &own)?;
    let is_understood = |at: usize| publishers[at].is_some() || is_surely_foreign && words[at].is_translated;
    let mut guesses = 0;
    for (at, own) in own.iter_mut().enumerate().filter(|&(at, _)| !is_understood(at)) {
        if words.len() <= tuning::SHORT_QUERY_WORDS || own.is_none() && guesses < tuning::MAX_GUESSES {
            guesses += 1;
            *own = guess::add_guesses(&mut planner, &words, at, *own)?;
        }
    }
    add_spellings(&mut planner, &words, &own)?;
    add_site_synonyms(&mut planner, &words)?;
    planner.link(&own);

    let translations = add_translations(&mut planner, &foreign)?;
    let meaning = meaning(&planner, &words, &own, &foreign);

    let Planner { mut clauses, corrections, .. } = planner;
    let least_likeness = least_likeness(&clauses, words.len());
    let mut minor_clauses = Vec::new();
    if clauses.len() > tuning::MAX_CLAUSES {
        clauses.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        minor_clauses = clauses.split_off(tuning::MAX_CLAUSES);
    }
    // A sentence finds its skill by many weak mentions together, and a filter may leave no others.
    let depth =
        if words.len() > tuning::KEYWORDS || selection.chosen().is_some() { Depth::Weak } else { Depth::Strong };
    let publishers = publishers.into_iter().flatten().collect();
    Ok(Plan {
        clauses,
        minor_clauses,
        publishers,
        depth,
        meaning,
        least_likeness,
        with_rare_word,
        corrections,
        translations,
    })
}

/// How like the query a skill must be to be found without its words, if that could be of any use.
fn least_likeness(clauses: &[Clause], word_count: usize) -> Option<f32> {
    let most_telling = clauses.iter().max_by(|a, b| a.weight.total_cmp(&b.weight));
    let is_well_answered = most_telling.is_some_and(|clause| clause.term.usage.headlines >= tuning::ENOUGH_HEADLINES);
    if word_count <= tuning::KEYWORDS && is_well_answered {
        return None;
    }
    let is_request = word_count >= tuning::REQUEST_WORDS && clauses.iter().any(|clause| clause.kind == Match::Word);
    Some(if is_request { tuning::MIN_LIKENESS_TO_REQUEST } else { tuning::MIN_NEIGHBOUR_LIKENESS })
}

/// What the query means, with each word as it is searched: corrected, or in English.
fn meaning(planner: &Planner<'_>, words: &[Word], own: &[Option<ClauseNumber>], foreign: &[Foreign]) -> Vector {
    let english = words.iter().zip(own).filter_map(|(word, own)| {
        let term = own.map_or(&word.stem, |number| &planner.clauses[number].term.text);
        let is_corrected = *term != word.stem;
        let entry = word.phrasal.or_else(|| if is_corrected { Entry::of_term(term) } else { word.entry })?;
        // A late word says nearly as much of the subject as an early one.
        (is_corrected || !word.is_translated).then_some((entry, word.emphasis.sqrt()))
    });
    let translated = foreign
        .iter()
        .flat_map(|word| word.readings.iter().map(|reading| (reading.entry, word.emphasis.sqrt() * reading.share)));
    meaning::of_query(english.chain(translated))
}

/// The skills that have a rare word of a short query, if the word is all of it or has no known meaning.
fn with_rare_word(planner: &Planner<'_>, words: &[Word], own: &[Option<ClauseNumber>]) -> Result<Vec<Doc>> {
    let mut docs = Vec::new();
    for (word, own) in words.iter().zip(own).filter(|_| words.len() <= tuning::KEYWORDS) {
        let Some(term) = own.map(|number| &planner.clauses[number].term) else { continue };
        let is_unknown = || !word.is_translated && word.entry.is_none();
        if term.usage.skills > tuning::RARE_SKILLS || words.len() > 1 && !is_unknown() {
            continue;
        }
        for (number, layer) in planner.selection.stack.layers().iter().enumerate() {
            term.for_each_list((number, &layer.index), Depth::Faint, |list| {
                layer.index.read_list(list, |doc, _| docs.push(layer.first + doc))
            })?;
        }
    }
    docs.sort_unstable();
    Ok(docs)
}

/// Adds the words themselves, and returns the clause of each.
fn add_words(planner: &mut Planner<'_>, words: &[Word]) -> Result<Vec<Option<ClauseNumber>>> {
    for layer in planner.selection.stack.layers() {
        words.iter().for_each(|word| layer.index.common_terms.prefetch(&word.stem));
    }
    let own =
        words.iter().map(|word| planner.add(&word.stem, Match::Word, word.emphasis)).collect::<Result<Vec<_>>>()?;
    let mut repeats = vec![0u32; planner.clauses.len()];
    own.iter().flatten().for_each(|&number| repeats[number] += 1);
    for (clause, repeats) in planner.clauses.iter_mut().zip(repeats).filter(|&(_, repeats)| repeats > 1) {
        clause.weight *= (repeats as f32).powf(tuning::REPETITION_POWER);
    }
    Ok(own)
}

/// Adds parts, joined forms and abbreviations.
fn add_spellings(planner: &mut Planner<'_>, words: &[Word], own: &[Option<ClauseNumber>]) -> Result<()> {
    let is_one_name = words.len() <= 2;
    let joined_share = if is_one_name { tuning::JOINED_ALONE } else { tuning::JOINED_AMONG_OTHERS };
    for (at, word) in words.iter().enumerate() {
        let emphasis = word.emphasis * if own[at].is_some() { tuning::PART_OF_KNOWN } else { tuning::PART_OF_UNKNOWN };
        let parts = word.parts.iter().map(|part| planner.add(&text::term(part), Match::Part, emphasis));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        planner.link(&parts);
        if let Some(whole) = word.joined.as_ref().filter(|whole| is_one_name || planner.is_in_a_headline(whole)) {
            planner.add(&text::term(whole), Match::Joined, word.emphasis * joined_share)?;
        }
        let next = words.get(at + 1).map_or("", |next| &next.stem);
        add_synonym(planner, &text::synonyms(&word.stem, next), word.emphasis * tuning::ABBREVIATION)?;
    }
    Ok(())
}

/// Adds what the curation says means the same as a word or phrase of the query.
fn add_site_synonyms(planner: &mut Planner<'_>, query: &[Word]) -> Result<()> {
    let stems = |phrase: &str| Query::new(phrase).words.into_iter().map(|word| word.stem).collect::<Vec<_>>();
    for phrases in planner.selection.stack.curation.synonyms() {
        let phrases: Vec<_> = phrases.map(stems).filter(|stems| !stems.is_empty()).collect();
        let typed_at =
            |stems: &Vec<String>| query.windows(stems.len()).find(|run| run.iter().map(|word| &word.stem).eq(stems));
        if let Some(typed) = phrases.iter().find_map(typed_at) {
            for other in phrases.iter().filter(|stems| typed_at(stems).is_none()) {
                add_synonym(planner, other, typed[0].emphasis * tuning::SITE_SYNONYM)?;
            }
        }
    }
    Ok(())
}

/// Adds one word, or a phrase whose words count only side by side.
fn add_synonym(planner: &mut Planner<'_>, terms: &[impl AsRef<str>], emphasis: f32) -> Result<()> {
    if let [only] = terms {
        planner.add(only.as_ref(), Match::Synonym, emphasis)?;
    }
    for pair in terms.windows(2) {
        // A pair's clause has the weight of its first word alone, and stands for both.
        let share = 2.0 / (terms.len() - 1) as f32;
        planner.add_pair([pair[0].as_ref(), pair[1].as_ref()], Match::Synonym, emphasis * share)?;
    }
    Ok(())
}

/// The clause for a word of a short query that names some of the publishers, but not all.
fn publisher(planner: &Planner<'_>, words: &[Word], word: &Word, own: Option<ClauseNumber>) -> Option<PublisherClause> {
    let (selection, stack) = (planner.selection, planner.selection.stack);
    if !stack.is_stand_alone() || words.len() > tuning::SHORT_QUERY_WORDS {
        return None;
    }
    let mut facets: Vec<&[u8]> = Vec::new();
    for index in stack.layers().iter().map(|layer| &layer.index) {
        facets.extend(
            index.keys.exact(KeyKind::Publisher, &word.stem).iter().map(|&facet| index.facets().get(facet as usize)),
        );
    }
    let mut docs = Vec::new();
    for facet in facets {
        stack.for_each_with_facet(facet, |doc| docs.extend(selection.may_see(doc).then_some(doc)));
    }
    docs.sort_unstable();
    docs.dedup();
    let skills = docs.len() as u32;
    if skills == 0 || skills == selection.visible_count() {
        return None;
    }
    let with_word: Vec<_> = stack.docs_with_key(KeyKind::Word, &word.lower).collect();
    docs.retain(|doc| with_word.binary_search(doc).is_err());
    let as_headlines = Usage { skills, headlines: skills, total_weight: skills * (Payload::MAX_WEIGHT / 2) };
    let weight =
        own.map_or_else(|| word.emphasis * planner.importance(as_headlines), |own| planner.clauses[own].weight);
    Some(PublisherClause { term: word.stem.clone(), weight: weight * tuning::PUBLISHER, docs })
}

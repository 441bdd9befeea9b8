//! From the text of a query to weighed clauses. `docs/ranking.md` says how the numbers were fitted.

use foldhash::HashMap;
use skillfind_index_schema::KeyKind;

use super::clause::{Clause, Correction, Match, Term};
use super::{Sieve, guess};
use crate::Result;
use crate::index::{Index, follower_mark};
use crate::text::{self, Role};

/// Up to this many words a query is keywords.
const KEYWORDS: usize = 4;
/// Up to this many, each one is worth a second guess.
pub(super) const SHORT_QUERY_WORDS: usize = 8;
/// Only the heaviest clauses of a long query are searched.
const MAX_CLAUSES: usize = 48;
/// Unknown words of a long query are mostly file names and identifiers, so few are guessed at.
const MAX_GUESSES: usize = 3;

const SYNONYM: f32 = 0.45;
/// The parts of `useEffect` stand in for it only when the index lacks the whole.
const PART_OF_KNOWN: f32 = 0.13;
const PART_OF_UNKNOWN: f32 = 0.7;
/// Capitals inside a word mark a product or an acronym.
const INNER_CAPITAL: f32 = 1.28;
const PHRASE: f32 = 0.19;

/// A query, ready to run.
pub(crate) struct Plan {
    pub(super) clauses: Vec<Clause>,
    pub(crate) corrections: Vec<Correction>,
}

/// A word of the query.
pub(super) struct Word {
    pub(super) lower: String,
    pub(super) stem: String,
    /// Its weight for its place and its spelling.
    pub(super) emphasis: f32,
    parts: Vec<String>,
    /// It and the word before as one, where they may be one.
    joined: Option<String>,
}

/// A plan while its clauses are gathered.
pub(super) struct Planner<'a> {
    pub(super) index: &'a Index,
    pub(super) sieve: &'a Sieve<'a>,
    pub(super) plan: Plan,
    /// The place among the clauses of each term that was looked up.
    seen: HashMap<String, Option<usize>>,
    /// The logarithm of the query's length in words, from that of four keywords.
    verbosity: f32,
}

impl Plan {
    pub(crate) fn new(index: &Index, sieve: &Sieve<'_>, query: &str) -> Result<Self> {
        let words = words(query);
        let plan = Self { clauses: Vec::with_capacity(words.len().min(64) + 4), corrections: Vec::new() };
        let verbosity = (words.len().clamp(2, 200) as f32 / 4.0).ln();
        let mut planner = Planner {
            index,
            sieve,
            plan,
            seen: HashMap::with_capacity_and_hasher(2 * words.len().min(64), Default::default()),
            verbosity,
        };

        let mut own = planner.add_words(&words)?;
        let mut guesses = 0;
        for (at, own) in own.iter_mut().enumerate() {
            if words.len() <= SHORT_QUERY_WORDS || own.is_none() && guesses < MAX_GUESSES {
                guesses += 1;
                *own = guess::alternatives(&mut planner, &words, at, *own)?;
            }
        }
        planner.add_spellings(&words, &own)?;
        planner.link(&own);

        let mut plan = planner.plan;
        if plan.clauses.len() > MAX_CLAUSES {
            plan.clauses.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            plan.clauses.truncate(MAX_CLAUSES);
        }
        // Keywords rank as well without the faint mentions. A sentence finds its skill by many of them
        // together, and a filter may leave no others.
        if words.len() > KEYWORDS || sieve.is_narrow() {
            for clause in &mut plan.clauses {
                std::iter::once(&mut clause.term)
                    .chain(&mut clause.partner)
                    .try_for_each(|term| term.lengthen(index))?;
            }
        }
        Ok(plan)
    }

    /// The terms that are searched.
    pub(crate) fn terms(&self) -> impl Iterator<Item = &str> {
        self.clauses
            .iter()
            .flat_map(|clause| [Some(&clause.term), clause.partner.as_ref()])
            .flatten()
            .map(|term| term.text.as_str())
    }
}

impl Planner<'_> {
    /// Adds a clause, unless the index lacks its term. Returns the place of the term's clause.
    pub(super) fn add(&mut self, term: &str, kind: Match, emphasis: f32) -> Result<Option<usize>> {
        if let Some(&place) = self.seen.get(term) {
            return Ok(place);
        }
        let place = Term::find(self.index, term)?.map(|term| self.push(term, kind, emphasis, None));
        self.seen.insert(term.to_owned(), place);
        Ok(place)
    }

    /// Adds a clause for two terms that count only side by side.
    pub(super) fn add_pair(&mut self, [first, second]: [&str; 2], kind: Match, emphasis: f32) -> Result<()> {
        if let Some((first, second)) = Term::find(self.index, first)?.zip(Term::find(self.index, second)?) {
            self.push(first, kind, emphasis, Some(second));
        }
        Ok(())
    }

    fn push(&mut self, term: Term, kind: Match, emphasis: f32, partner: Option<Term>) -> usize {
        // Every keyword was chosen to matter. In a long task, the rare words carry the subject.
        let rarity = (term.statistics.rarity() / 6.0).powf(0.77 + 0.39 * self.verbosity);
        let weight = emphasis * rarity * (term.statistics.prominence() / 0.3).powf(0.43);
        self.plan.clauses.push(Clause { term, kind, weight, phrase: None, partner });
        self.plan.clauses.len() - 1
    }

    /// Adds the words themselves, and returns the clause of each.
    fn add_words(&mut self, words: &[Word]) -> Result<Vec<Option<usize>>> {
        let own =
            words.iter().map(|word| self.add(&word.stem, Match::Word, word.emphasis)).collect::<Result<Vec<_>>>()?;
        let mut repeats = vec![0.0f32; self.plan.clauses.len()];
        own.iter().flatten().for_each(|&place| repeats[place] += 1.0);
        for (clause, repeats) in self.plan.clauses.iter_mut().zip(repeats).filter(|(_, repeats)| *repeats > 1.0) {
            clause.weight *= repeats.powf(0.36);
        }
        Ok(own)
    }

    /// Adds parts, joined forms and abbreviations.
    fn add_spellings(&mut self, words: &[Word], own: &[Option<usize>]) -> Result<()> {
        // Among other words, a skill that writes `next.js` has mostly been found by its halves.
        let joined = if words.len() <= 2 { 0.8 } else { 0.1 };
        for (at, word) in words.iter().enumerate() {
            let emphasis = word.emphasis * if own[at].is_some() { PART_OF_KNOWN } else { PART_OF_UNKNOWN };
            let parts = word
                .parts
                .iter()
                .map(|part| self.add(&text::term(part), Match::Part, emphasis))
                .collect::<Result<Vec<_>>>()?;
            self.link(&parts);
            let is_written =
                |whole: &&String| words.len() <= 2 || !self.index.keys.exact(KeyKind::Word, whole).is_empty();
            if let Some(whole) = word.joined.as_ref().filter(is_written) {
                self.add(&text::term(whole), Match::Joined, word.emphasis * joined)?;
            }
            let next = words.get(at + 1).map_or("", |next| &next.stem);
            match &text::synonyms(&word.stem, next)[..] {
                [one] => _ = self.add(one, Match::Synonym, word.emphasis * SYNONYM)?,
                [first, second] => self.add_pair([first, second], Match::Synonym, word.emphasis * SYNONYM * 2.0)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Rewards each clause for being followed by the next.
    fn link(&mut self, places: &[Option<usize>]) {
        for pair in places.windows(2) {
            if let [Some(first), Some(second)] = *pair
                && first != second
            {
                let clauses = &mut self.plan.clauses;
                let scale = PHRASE * (0.26 * self.verbosity).exp() * clauses[first].weight.min(clauses[second].weight);
                if clauses[first].phrase.is_none_or(|(_, earlier)| earlier < scale) {
                    clauses[first].phrase = Some((follower_mark(&clauses[second].term.text), scale));
                }
            }
        }
    }
}

/// The query's words, less its stop words unless it has no others.
fn words(query: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::with_capacity(8);
    text::tokens(&text::fold(query), |token, role| {
        let lower = text::lowercase(token).into_owned();
        match (role, words.last_mut()) {
            (Role::Part, Some(word)) => word.parts.extend(Some(lower).filter(|part| !text::is_stop_word(part))),
            (Role::Joined, Some(word)) => word.joined = Some(lower),
            _ => {
                let emphasis =
                    if token.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()) { INNER_CAPITAL } else { 1.0 };
                words.push(Word { lower, stem: String::new(), emphasis, parts: Vec::new(), joined: None });
            }
        }
    });
    if words.len() <= KEYWORDS {
        for at in 1..words.len() {
            words[at].joined =
                Some([words[at - 1].lower.as_str(), &words[at].lower].concat()).filter(|whole| whole.is_ascii());
        }
    }
    if !words.iter().all(|word| text::is_stop_word(&word.lower)) {
        // `log in` must still meet `login`.
        for at in (1..words.len()).rev() {
            if text::is_stop_word(&words[at].lower) && words[at - 1].joined.is_none() {
                words[at - 1].joined = words[at].joined.take();
            }
        }
        words.retain(|word| !text::is_stop_word(&word.lower));
    }
    for (word, position) in words.iter_mut().zip(1..) {
        word.stem = text::term(&word.lower).into_owned();
        // People say what they want first, and add detail later.
        word.emphasis *= (1.0 + position as f32 / 10.0).powf(-0.79);
    }
    words
}

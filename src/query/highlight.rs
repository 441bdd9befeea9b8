//! Finds a query's terms in text that is about to be shown.

use std::ops::Range;

use super::Plan;
use crate::text;

/// The most characters of a line that are shown for a match in it.
const LINE_CHARS: usize = 200;

/// Marks the words of a query in names, descriptions and bodies.
#[derive(Clone, Debug, Default)]
pub struct Highlighter {
    terms: Vec<String>,
}

impl Highlighter {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self { terms: plan.terms().map(str::to_owned).collect() }
    }

    /// The byte ranges of `text` that match, in order and apart.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        text::words(text, |word| {
            if self.matches(&text[word.clone()]) {
                match ranges.last_mut().filter(|last| last.end >= word.start) {
                    Some(last) => last.end = word.end,
                    None => ranges.push(word),
                }
            }
        });
        ranges
    }

    fn matches(&self, word: &str) -> bool {
        let folded = text::fold(word);
        // Stemming is slow, and never changes how a word starts.
        let initial = folded.as_bytes().first().map(u8::to_ascii_lowercase).filter(u8::is_ascii);
        if initial.is_some_and(|initial| !self.terms.iter().any(|term| term.as_bytes().first() == Some(&initial))) {
            return false;
        }
        let lower = text::lowercase(&folded);
        let may_match = |term: &String| lower.as_bytes().starts_with(&term.as_bytes()[..term.len().saturating_sub(2)]);
        self.terms.iter().any(may_match) && self.terms.iter().any(|term| *term == text::term(&lower))
    }

    /// The part of the line of `body` that has the most different matches.
    pub(crate) fn best_line(&self, body: &str) -> Option<String> {
        let mut best = (0, "", 0);
        for line in body.lines() {
            let ranges = self.ranges(line);
            let mut words: Vec<_> = ranges.iter().map(|range| line[range.clone()].to_lowercase()).collect();
            words.sort_unstable();
            words.dedup();
            if words.len() > best.0 {
                best = (words.len(), line, ranges[0].start);
            }
            if best.0 >= self.terms.len().min(2) {
                break;
            }
        }
        let (1.., line, first_match) = best else { return None };
        let start = if first_match > 60 { line.ceil_char_boundary(first_match - 30) } else { 0 };
        Some(format!("{}{}", if start > 0 { "…" } else { "" }, text::shorten(line[start..].trim(), LINE_CHARS)))
    }
}

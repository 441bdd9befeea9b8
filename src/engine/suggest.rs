//! Decides whether a prompt is so plainly about a skill that it is worth speaking up unasked.
//! `docs/agents.md` gives the rates that these thresholds come to.

use super::{Page, View};
use crate::index::Row;
use crate::query::{Audience, Match, Reason};
use crate::{Result, text};

const MAX_SUGGESTIONS: usize = 3;
/// A prompt is judged by its start; what follows is mostly pasted material.
const PROMPT_CHARS: usize = 4000;
/// Among many skills, some match any prompt. A suggestion must stand out from the one at this rank.
const CROWD_RANK: usize = 10;
const MIN_LEAD: f32 = 0.3;
const MIN_EVIDENCE: f32 = 2.4;
const MIN_EVIDENCE_WITHOUT_SUBJECT: f32 = 4.2;
/// A term weighs this much only in a skill whose subject it is.
const SUBJECT_WEIGHT: f32 = 0.8;
const PHRASE_EVIDENCE: f32 = 0.4;
/// The share of the best score that a second or third suggestion needs.
const CLOSE_BEHIND: f32 = 0.85;

impl<'a> View<'a> {
    /// At most three skills that the model may use and that `prompt` matches strongly.
    /// Most prompts get none.
    pub fn suggest(&self, prompt: &str) -> Result<Vec<Row<'a>>> {
        let results =
            self.open_to(Audience::Model).search(&text::shorten(prompt, PROMPT_CHARS), Page::first(CROWD_RANK))?;
        let [best, crowd] = [0, CROWD_RANK - 1].map(|rank| results.hits.get(rank).map_or(0.0, |hit| hit.score));
        let contenders = results.hits.iter().zip(results.explain()?).take(MAX_SUGGESTIONS);
        let strong = contenders
            .filter(|(hit, reasons)| hit.score >= best * CLOSE_BEHIND && is_strong(reasons, 1.0 - crowd / hit.score));
        Ok(strong.map(|(hit, _)| hit.row).collect())
    }
}

/// Weights mean much the same among 30 skills as among a million, which scores do not.
fn is_strong(reasons: &[Reason], lead: f32) -> bool {
    let typed = || reasons.iter().filter(|reason| matches!(reason.kind, Match::Word | Match::Synonym));
    let weights = || typed().filter(|reason| reason.in_headline).map(|reason| reason.weight);
    let evidence = weights().sum::<f32>() + PHRASE_EVIDENCE * typed().filter(|reason| reason.in_phrase).count() as f32;
    let has_subject = weights().any(|weight| weight >= SUBJECT_WEIGHT);
    weights().count() >= 2
        && lead >= MIN_LEAD
        && evidence + lead >= if has_subject { MIN_EVIDENCE } else { MIN_EVIDENCE_WITHOUT_SUBJECT }
}

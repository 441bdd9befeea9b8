//! Decides whether a prompt is so plainly about a skill that it is worth speaking up unasked.

use super::{Page, View};
use crate::Result;
use crate::index::Row;
use crate::query::{Audience, Match, Reason};
use crate::text;

const MAX_SUGGESTIONS: usize = 3;
/// A prompt is judged by its start; what follows is mostly pasted material.
const PROMPT_CHARS: usize = 4000;

impl<'a> View<'a> {
    /// At most three skills that the model may use and that `prompt` matches strongly.
    /// Most prompts get none.
    pub fn suggest(&self, prompt: &str) -> Result<Vec<Row<'a>>> {
        let results =
            self.open_to(Audience::Model).search(&text::shorten(prompt, PROMPT_CHARS), Page::first(MAX_SUGGESTIONS))?;
        let best = results.hits.first().map_or(0.0, |hit| hit.score);
        let strong = results
            .hits
            .iter()
            .zip(results.explain()?)
            .take_while(|(hit, reasons)| hit.score >= best * 0.9 && is_strong(reasons));
        Ok(strong.map(|(hit, _)| hit.row).collect())
    }
}

fn is_strong(reasons: &[Reason]) -> bool {
    reasons.iter().filter(|reason| reason.kind == Match::Word && reason.in_headline).count() >= 2
}

//! Standing: how much a skill is preferred among those that match about equally.
//!
//! It is one byte, which scales a skill's score. `docs/ranking.md` says how the lifts were chosen.

use super::forks::Sketch;
use crate::meaning::{self, DOT_OF_EQUALS};
use crate::text;

/// The standing of a skill of which nothing is known. It leaves the score as it is.
pub(crate) const ORDINARY: u8 = 64;
/// Each step above or below [`ORDINARY`] changes a score by one part in this many.
const STEPS: u32 = 256;

/// Each lift is a share of the score. Counts go in by their logarithm: the step from one publisher
/// to two says more than that from ten to eleven.
const PER_PUBLISHER_OF_NAME: f32 = 0.11;
const PER_PUBLISHER_OF_TEXT: f32 = 0.1;
/// A thousand installs add a sixth, and a million a third.
const PER_POPULARITY: f32 = 0.025;
const OFFICIAL: f32 = 0.2;
/// For a skill that has next to no instructions.
const THIN: f32 = -0.12;
/// The sum nears this and never reaches it, so that even the best-known skills still differ.
const MOST: f32 = 0.75;

/// With this much more standing, a good match goes before the skill that the query names.
pub(crate) const FAR_MORE: u8 = 60;

/// What speaks for a skill.
pub(super) struct Evidence {
    /// Publishers that have a skill of its name, and of its text or a fork of it. Each counts once.
    pub(super) publishers_of_name: usize,
    pub(super) publishers_of_text: usize,
    pub(super) popularity: f64,
    pub(super) is_official: bool,
    pub(super) is_substantial: bool,
}

impl Evidence {
    pub(super) fn standing(&self) -> u8 {
        let count = |publishers: usize| (publishers.max(1) as f32).ln();
        let lift = PER_PUBLISHER_OF_NAME * count(self.publishers_of_name)
            + PER_PUBLISHER_OF_TEXT * count(self.publishers_of_text)
            + PER_POPULARITY * self.popularity.max(0.0).ln_1p() as f32
            + if self.is_official { OFFICIAL } else { 0.0 }
            + if self.is_substantial { 0.0 } else { THIN };
        let lift = MOST * (lift / MOST).tanh();
        (f32::from(ORDINARY) + lift * STEPS as f32).round() as u8
    }
}

/// What a score is multiplied by.
#[inline]
pub(crate) fn factor(standing: u8) -> f32 {
    (STEPS - u32::from(ORDINARY) + u32::from(standing)) as f32 / STEPS as f32
}

/// Points times the [`factor`]. A skill that matches at all keeps a point.
#[inline(always)]
pub(crate) fn lift(points: u16, standing: u8) -> u16 {
    // Both sides are scaled up to fill 16 bits, so that one instruction gives the high halves of many products.
    const HALF_OF_LEAST: u16 = (STEPS as u16 - ORDINARY as u16) << 7;
    let (doubled, factor) = (points.wrapping_add(points), (u16::from(standing) << 7).wrapping_add(HALF_OF_LEAST));
    let lifted = ((u32::from(doubled) * u32::from(factor)) >> 16) as u16;
    lifted.max(points.min(1))
}

/// A name and a description whose meanings are this alike are about the same thing.
const RELATED: f32 = 0.35;

/// Whether a skill is about what its name says. Only then does typing the name put it first.
pub(super) fn fits_its_name(name: &str, description: &str, body: &str, sketch: &Sketch) -> bool {
    let name_terms = terms(name);
    let mentions_name = |text: &str| {
        let text = text::lowercase(&text::fold(text)).into_owned();
        // Single letters are in any text, and are how a name is disguised.
        let is_telling = |term: &&String| term.len() > 1 || name_terms.len() == 1;
        name_terms.iter().filter(is_telling).any(|term| text.contains(text::sure_start(term)))
    };
    let means_the_same = || {
        let (of_name, of_description) = (meaning::of_terms(&name_terms), meaning::of_terms(&terms(description)));
        of_name.dot(&of_description) as f32 >= RELATED * DOT_OF_EQUALS as f32
    };
    // A single word is too little to call a description unrelated.
    name_terms.is_empty()
        || !description.contains(' ') && description.is_ascii()
        || mentions_name(description)
        || sketch.is_substantial() && mentions_name(body)
        || means_the_same()
}

fn terms(phrase: &str) -> Vec<String> {
    let mut terms = Vec::new();
    text::tokens(&text::fold(phrase), |token, role| {
        let word = text::lowercase(token);
        if role != text::Role::Joined && !text::is_stop_word(&word) {
            terms.push(text::term(&word).into_owned());
        }
    });
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lifting_points_agrees_with_the_factor() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..10_000 {
            let (points, standing) = (rng.u16(1..1 << 15), rng.u8(..));
            let exact = f64::from(points) * f64::from(factor(standing));
            assert_eq!((lift(points, standing), lift(0, standing)), ((exact as u16).max(1), 0));
        }
    }
}

//! Scores docs by their words: sums each clause's points into a window, and keeps the best.

use std::cell::RefCell;
use std::cmp::Reverse;

use multiversion::multiversion;
use skillfind_index_schema::Depth;

use super::Selection;
use super::clause::{Plan, PublisherClause};
use super::cursor::{Cursor, Rates, Scale, WINDOW};
use super::top::{TILE, Top};
use crate::Result;
use crate::index::{Doc, Layer, standing};

/// The points of a skill that has all that a query can give. Sixteen bits have room for standing on top.
const FULL_POINTS: f32 = 32_000.0;

thread_local!(static POINTS: RefCell<Box<Window>> = RefCell::new(bytemuck::zeroed_box()));

/// Aligned so that no vector of points straddles two cache lines.
#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
struct Window([u16; WINDOW]);

/// A doc with its points, standing included.
pub(super) type Scored = (Doc, u16);

impl Plan {
    /// The score by words of a skill that has all that the query can give.
    pub(super) fn ceiling(&self) -> f32 {
        let of_publishers = self.publishers.iter().map(|clause| clause.weight);
        self.clauses.iter().map(Rates::ceiling).chain(of_publishers).sum::<f32>().max(f32::EPSILON)
    }

    pub(super) fn scale(&self) -> Scale {
        Scale { depth: self.depth, points_per_unit: FULL_POINTS / self.ceiling() }
    }
}

impl PublisherClause {
    pub(super) fn points(&self, scale: Scale) -> u16 {
        (self.weight * scale.points_per_unit) as u16 + 1
    }
}

/// The best `wanted` docs, in no order. The docs of `apart`, which are in order, are not among them,
/// and are given their points where they are.
pub(super) fn best(selection: &Selection<'_>, plan: &Plan, apart: &mut [Scored], wanted: usize) -> Result<Vec<Scored>> {
    let (stack, scale, mut best) = (selection.stack, plan.scale(), Vec::new());
    for (number, layer) in stack.layers().iter().enumerate() {
        let mut cursors = Vec::with_capacity(plan.clauses.len() * (plan.depth as usize + 1));
        for clause in &plan.clauses {
            Cursor::open(clause, (number, &layer.index), scale, &mut cursors)?;
        }
        let mut top = Top::new(wanted);
        POINTS.with_borrow_mut(|window| {
            score_layer(selection, plan, layer, &mut cursors, apart, &mut top, &mut window.0)
        });
        best.extend(top.finish());
    }
    if !stack.is_in_order() {
        sort(selection, &mut best);
        best.truncate(wanted);
    }
    Ok(best)
}

/// Sorts the best first, and settles ties as one index would.
pub(super) fn sort<T: Ord + Copy>(selection: &Selection<'_>, docs: &mut [(Doc, T)]) {
    docs.sort_unstable_by_key(|&(doc, points)| (Reverse(points), doc));
    if !selection.stack.is_in_order() {
        for tied in docs.chunk_by_mut(|a, b| a.1 == b.1).filter(|tied| tied.len() > 1) {
            selection.stack.sort_as_numbered(tied, |&(doc, _)| doc);
        }
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+avx512vbmi2+bmi1+bmi2+popcnt", "x86_64+avx2+bmi1+bmi2+popcnt"))]
fn score_layer(
    selection: &Selection<'_>,
    plan: &Plan,
    layer: &Layer,
    cursors: &mut [Cursor],
    apart: &mut [Scored],
    top: &mut Top,
    window: &mut [u16; WINDOW],
) {
    for start in layer.range().step_by(WINDOW) {
        let docs = start..layer.range().end.min(start + WINDOW);
        let whole_tiles = docs.len().next_multiple_of(TILE);
        window[..whole_tiles].fill(0);
        for cursor in cursors.iter_mut() {
            cursor.add_until(&layer.index, (start + WINDOW) as Doc - layer.first, window);
        }
        let points = &mut window[..whole_tiles];
        // The padding of the postings scored here.
        points[docs.len()..].fill(0);
        for clause in &plan.publishers {
            let gain = clause.points(plan.scale());
            for &doc in clause.docs.iter().filter(|&&doc| docs.contains(&(doc as usize))) {
                points[doc as usize - start] += gain;
            }
        }
        for (points, &standing) in
            points.iter_mut().zip(selection.stack.standing().get(docs.clone()).unwrap_or_default())
        {
            *points = standing::lift(*points, standing);
        }
        for (points, &is_chosen) in
            points.iter_mut().zip(selection.chosen().map_or(&[][..], |chosen| &chosen[docs.clone()]))
        {
            *points = if is_chosen { *points } else { 0 };
        }
        for (doc, own) in apart.iter_mut().filter(|(doc, _)| docs.contains(&(*doc as usize))) {
            *own = std::mem::take(&mut points[*doc as usize - start]);
        }
        top.offer(start as Doc, points, &|doc| selection.may_see(doc));
    }
}

/// The points of every doc, from every list of every clause, without standing. It reads all that
/// [`best`] passes over, so only deep pages and counts use it.
pub(super) fn of_all_docs(selection: &Selection<'_>, plan: &Plan) -> Result<Vec<u16>> {
    let scale = Scale { depth: Depth::Faint, ..plan.scale() };
    let (mut points, mut cursors) = (vec![0u16; selection.stack.flags().len()], Vec::new());
    for (number, layer) in selection.stack.layers().iter().enumerate() {
        let of_layer = &mut points[layer.range()];
        for clause in plan.clauses.iter().chain(&plan.minor_clauses) {
            Cursor::open(clause, (number, &layer.index), scale, &mut cursors)?;
            for cursor in cursors.drain(..) {
                cursor.for_each(|doc, gain| {
                    if let Some(points) = of_layer.get_mut(doc as usize) {
                        *points = points.saturating_add(gain);
                    }
                });
            }
        }
    }
    for clause in &plan.publishers {
        for &doc in &clause.docs {
            points[doc as usize] = points[doc as usize].saturating_add(clause.points(scale));
        }
    }
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::testing::{random_stack, random_words};
    use crate::query::{Audience, Filter, plan};

    #[test]
    fn windows_agree_with_scoring_doc_by_doc() {
        let mut rng = fastrand::Rng::with_seed(3);
        let stack = random_stack(&mut rng, WINDOW + 1500, 4);
        for _ in 0..12 {
            let [category, tag] = [(); 2].map(|()| rng.bool().then(|| rng.u8(..3).to_string()));
            let selection = Selection::new(&stack, &Filter { category, tag, ..Audience::Model.into() });
            let included: Vec<_> = (0..stack.flags().len() as Doc).filter(|&doc| selection.includes(doc)).collect();
            assert_eq!(selection.count(), included.len());
            let (query, wanted) = (random_words(&mut rng, 1..6, " "), rng.usize(1..200));
            let plan = plan(&selection, &query).unwrap();

            let mut cursors = Vec::new();
            for clause in &plan.clauses {
                Cursor::open(clause, (0, &stack.layers()[0].index), plan.scale(), &mut cursors).unwrap();
            }
            let score = |doc: Doc| {
                let points = cursors.iter_mut().filter_map(|cursor| Some(cursor.rates.points(cursor.payload(doc)?)));
                (doc, standing::lift(points.sum(), stack.standing_of(doc)))
            };
            let mut expected: Vec<_> = included.into_iter().map(score).filter(|&(_, points)| points > 0).collect();
            expected.sort_by_key(|&(_, points)| Reverse(points));
            expected.truncate(wanted);
            let mut found = best(&selection, &plan, &mut [], wanted).unwrap();
            sort(&selection, &mut found);
            assert_eq!(found, expected, "{query}");
        }
    }
}

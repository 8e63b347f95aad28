//! Finds grids of cells in a picture, knowing nothing of what the cells show.
//!
//! Edge profiles give regions that repeat, and their pitch. The long edges give the borders between
//! cells. Then the grid grows outwards for as long as it meets more cells.

mod digits;
mod drift;
mod edges;
mod ends;
mod extent;
mod found;
mod phase;
mod plane;
mod proposals;
mod repeats;
mod ruler;
mod settle;
mod trim;

use std::ops::Range;

use self::edges::{Axis, Edges};
pub use self::ends::End;
pub use self::found::Found;
use self::proposals::{Lead, Leeway, Proposal, span_of};
pub use self::ruler::GridLines;
pub use self::settle::MIN_SIDE;
use crate::pixels::{Lattice, Picture, Rect};

/// Each stage of the search gives up after this many leads, and after growing this many of them.
const MAX_LEADS: usize = 40;
const MAX_GROWN: usize = 6;
/// The first so many of those are tried again with square cells.
const RETRIED: usize = 3;
/// Once a board is found, a lead needs this share of its weight to be followed.
const RIVAL: f32 = 0.05;

/// Yields the grids of a picture one by one, so that no more is searched than is needed.
pub struct Grids<'a> {
    picture: &'a Picture,
    edges: Option<Edges>,
    /// The leads along rows and then, once those are used up, along columns.
    leads: Vec<Lead>,
    next: usize,
    stage: Stage,
    tried: Vec<Proposal>,
    given: Vec<GridLines>,
    taken: Vec<[Range<usize>; 2]>,
    grown: usize,
    /// What follows the stage's leads: oblong grids again with square cells, since with few lines to go
    /// by often only one pitch is right; or the grids that digits propose.
    retries: Vec<Proposal>,
}

/// Each stage is tried only when those before it have nothing more to give.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Rows,
    Columns,
    Crop,
    Digits,
    Soft,
    Squares,
}

impl<'a> Grids<'a> {
    pub fn new(picture: &'a Picture) -> Self {
        let least = MIN_SIDE as f32 * repeats::MIN_PITCH;
        let edges = (picture.width().min(picture.height()) as f32 >= least).then(|| Edges::of(picture));
        let mut leads = edges.as_ref().map(|edges| proposals::leads(edges, Axis::X)).unwrap_or_default();
        leads.truncate(MAX_LEADS);
        Self {
            picture,
            edges,
            leads,
            next: 0,
            stage: Stage::Rows,
            tried: Vec::new(),
            given: Vec::new(),
            taken: Vec::new(),
            grown: 0,
            retries: Vec::new(),
        }
    }

    /// Looks for no more grids within `rect`, and none that would take a special search to find.
    /// A grid that is `unread` may still be measured again.
    pub fn leave_out(&mut self, rect: Rect, unread: bool) {
        self.retries.retain(|_| unread);
        self.taken.push(span_of(rect, self.picture));
        let least = RIVAL * self.next.checked_sub(1).map_or(0.0, |last| self.leads[last].weight);
        self.leads.extract_if(self.next.., |lead| lead.weight < least).for_each(drop);
    }

    /// The regions that were seen to repeat, as square grids that may start anywhere within a cell.
    pub fn rough(&self) -> impl Iterator<Item = Lattice> {
        self.tried.iter().map(|Proposal { span: [across, down], rulers, .. }| {
            let pitch = rulers[0].pitch().min(rulers[1].pitch());
            let pitch = if (pitch - pitch.round()).abs() < 0.15 { pitch.round() } else { pitch };
            let [cols, rows] = [across, down].map(|span| (span.len() as f32 / pitch) as usize);
            Lattice {
                x: across.start as f32,
                y: down.start as f32,
                pitch_x: pitch,
                pitch_y: pitch,
                cols,
                rows,
            }
        })
    }

    fn next_stage(&mut self) -> Option<()> {
        self.taken.is_empty().then_some(())?;
        self.grown = 0;
        match self.stage {
            Stage::Rows => {
                (self.stage, self.next) = (Stage::Columns, self.leads.len());
                self.leads
                    .extend(proposals::leads(self.edges.as_ref()?, Axis::Y).into_iter().take(MAX_LEADS / 2));
            }
            Stage::Columns => {
                (self.stage, self.next) = (Stage::Crop, self.leads.len());
                self.retries = proposals::for_crop(self.edges.as_ref()?);
            }
            Stage::Crop => {
                (self.stage, self.next) = (Stage::Digits, self.leads.len());
                self.retries = digits::proposals(self.picture);
            }
            Stage::Digits => {
                (self.stage, self.next) = (Stage::Soft, self.leads.len());
                self.leads
                    .extend(proposals::soft_leads(self.edges.as_ref()?).into_iter().take(MAX_LEADS / 2));
            }
            Stage::Soft => {
                (self.stage, self.next) = (Stage::Squares, 0);
                self.leads
                    .sort_by(|a, b| (a.blur > 0).cmp(&(b.blur > 0)).then(b.weight.total_cmp(&a.weight)));
            }
            Stage::Squares => return None,
        }
        Some(())
    }

    fn next_retry(&mut self) -> Option<Proposal> {
        let mut retries = std::mem::take(&mut self.retries).into_iter();
        let is_close = |retry: &Proposal| self.given.iter().any(|old| old.is_nearly_square_over(&retry.span));
        let next = retries.find(|retry| {
            retry.leeway == Leeway::None || is_close(retry) || self.taken.is_empty() && !self.has_tried(retry)
        });
        self.retries.extend(retries);
        next
    }

    fn has_tried(&self, new: &Proposal) -> bool {
        let same_pitch =
            |old: &Proposal| (0..2).all(|i| (old.rulers[i].pitch() - new.rulers[i].pitch()).abs() < 0.3);
        self.tried.iter().any(|old| covers(&old.span, &new.span) && same_pitch(old))
    }

    /// What the next lead proposes, unless that has been tried.
    fn next_proposal(&mut self) -> Option<Proposal> {
        let (edges, lead) = (self.edges.as_ref()?, &self.leads[self.next]);
        self.next += 1;
        let region = lead.region();
        let has_lag = |old: &Proposal| (old.rulers[lead.axis as usize].pitch() - lead.lag()).abs() < 1.0;
        let is_tried = self.stage != Stage::Squares
            && self.tried.iter().any(|old| covers(&old.span, &region) && has_lag(old));
        if is_tried || self.taken.iter().any(|taken| covers(taken, &region)) {
            return None;
        }
        let new = if self.stage == Stage::Squares { lead.squared(edges) } else { lead.confirm(edges)? };
        (!self.has_tried(&new)).then_some(new)
    }
}

impl Iterator for Grids<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let is_spent = self.next >= self.leads.len() || self.grown >= MAX_GROWN;
            let proposal = if !is_spent {
                let Some(proposal) = self.next_proposal() else { continue };
                self.grown += 1;
                proposal
            } else if let Some(retry) = self.next_retry() {
                retry
            } else {
                self.next_stage()?;
                continue;
            };
            let settled = settle::settle(self.picture, self.edges.as_ref()?, &proposal);
            if !is_spent && self.grown <= RETRIED && self.taken.is_empty() {
                self.retries
                    .extend(settled.as_ref().map_or(&proposal, |(_, whole)| whole).with_square_cells());
            }
            // What digits propose may be the right pitch in the wrong place, and must not bar a later lead.
            let is_measured = proposal.leeway != Leeway::None;
            self.tried.extend(is_measured.then_some(proposal));
            let Some((found, whole)) = settled else { continue };
            self.tried.extend(is_measured.then_some(whole));
            // Digits that sit off centre put the borders a little off too, which can look like a cut.
            let is_sound = is_measured || !found.ends.contains(&End::Cut);
            if is_sound && !self.given.iter().any(|old| old.is_same_as(&found.lines)) {
                self.given.push(found.lines);
                return Some(found);
            }
        }
    }
}

fn covers(old: &[Range<usize>; 2], new: &[Range<usize>; 2]) -> bool {
    old.iter().zip(new).all(|(old, new)| 4 * repeats::overlap(old, new) >= 3 * new.len())
}

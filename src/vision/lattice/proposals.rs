//! Regions of a picture that repeat in both directions: where a board may be.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use super::edges::{Axis, Edges};
use super::repeats::{self, MIN_PITCH, Repeat, overlap};
use super::ruler::Ruler;
use crate::pixels::{Picture, Rect};

/// Cells of 120 pixels on a display scaled to 200%, and a little more.
const MAX_PITCH: usize = 250;
/// How much longer one side of a cell may be than the other. A spreadsheet's cells are far longer.
pub const MAX_ASPECT: f32 = 1.75;
/// Heights of the bands that are searched, with the longest period sought in each. Low bands find
/// small boards among clutter; high ones find faint lines.
const BANDS: [(usize, usize); 3] = [(32, 48), (96, 130), (256, MAX_PITCH)];
/// Blurs, in pixels, that suit the digits of small, middling and large cells.
const BLURS: [usize; 3] = [2, 4, 8];
const REPEATS_PER_BAND: usize = 3;

/// A repeat along one axis that neighbouring bands share.
#[derive(Debug)]
pub struct Lead {
    pub axis: Axis,
    repeat: Repeat,
    across: Range<usize>,
    pub weight: f32,
    /// The blur of the profiles that it was found in, or 0.
    pub blur: usize,
}

/// A region and its rhythm, by axis. The rulers do not yet know where a cell begins.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub span: [Range<usize>; 2],
    pub rulers: [Ruler; 2],
    pub leeway: Leeway,
}

/// How a proposal's rulers may change as its grid grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leeway {
    Any,
    /// The cells stay square.
    Square,
    /// The rulers are exact, and do know where a cell begins.
    None,
}

impl Proposal {
    /// The same region with each of its two pitches for both axes, unless they are one already.
    pub fn with_square_cells(&self) -> impl Iterator<Item = Self> + use<'_> {
        let pitches = self.rulers.map(|ruler| ruler.pitch());
        let square = |pitch: f32| Self {
            span: self.span.clone(),
            rulers: [0, 1].map(|i| Ruler::new(self.span[i].start as f32, [pitch; 2])),
            leeway: Leeway::Square,
        };
        let drift = (pitches[0] / pitches[1] - 1.0).abs() * self.span[0].len().max(self.span[1].len()) as f32;
        pitches.into_iter().filter(move |_| drift > 2.0).map(square)
    }
}

/// Every stack of bands whose edges repeat along `axis`, the most promising first.
pub fn leads(edges: &Edges, axis: Axis) -> Vec<Lead> {
    let lags = |longest| MIN_PITCH.ceil() as usize..=longest;
    by_weight(BANDS.into_iter().flat_map(|(band, longest)| in_bands(edges, axis, band, lags(longest), 0)))
}

/// The same for blurred profiles along both axes, which show the rhythm of digits with no lines between.
pub fn soft_leads(edges: &Edges) -> Vec<Lead> {
    let along = |axis| {
        BLURS.into_iter().flat_map(move |blur| in_bands(edges, axis, 40 * blur, 6 * blur..=17 * blur, blur))
    };
    by_weight(Axis::BOTH.into_iter().flat_map(along))
}

/// Square grids over the whole picture, for a crop with too few cells to show a rhythm in any one band.
pub fn for_crop(edges: &Edges) -> Vec<Proposal> {
    /// How many cells such a crop has on its shorter side.
    const CELLS: RangeInclusive<f32> = 2.8..=8.0;
    const TRIED: usize = 3;
    let span = Axis::BOTH.map(|axis| 0..edges.length(axis));
    let profiles = Axis::BOTH.map(|axis| edges.profile(axis, &span[axis.other() as usize]));
    let shortest = span[0].len().min(span[1].len()) as f32;
    let lags =
        (shortest / CELLS.end()).max(MIN_PITCH) as usize..=MAX_PITCH.min((shortest / CELLS.start()) as usize);
    let scores: Vec<(f32, usize)> = lags
        .map(|lag| (profiles.iter().map(|profile| repeats::share_repeated(profile, lag)).sum(), lag))
        .collect();
    let mut peaks: Vec<(f32, usize)> = scores
        .windows(3)
        .filter(|three| three[1].0 > three[0].0.max(three[2].0).max(1.0))
        .map(|three| three[1])
        .collect();
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let longer = &profiles[usize::from(span[1].len() > span[0].len())];
    let square = |(_, lag): (f32, usize)| {
        let ruler = Ruler::new(0.0, [repeats::fit_period(longer, lag as f32, 0.6); 2]);
        Proposal { span: span.clone(), rulers: [ruler; 2], leeway: Leeway::Square }
    };
    peaks.into_iter().take(TRIED).map(square).collect()
}

fn by_weight(leads: impl Iterator<Item = Lead>) -> Vec<Lead> {
    let mut leads: Vec<Lead> = leads.filter(|lead| lead.across.len() as f32 >= 0.9 * lead.lag()).collect();
    leads.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    leads
}

fn in_bands(edges: &Edges, axis: Axis, band: usize, lags: RangeInclusive<usize>, blur: usize) -> Vec<Lead> {
    let breadth = edges.length(axis.other());
    let bands = (0..breadth).into_par_iter().step_by(band).map(|start| {
        let across = start..(start + band).min(breadth);
        (repeats::find(&profile(edges, axis, &across, blur), lags.clone(), None), across)
    });
    let mut leads = Vec::new();
    for (found, across) in bands.collect::<Vec<_>>() {
        for repeat in found.into_iter().take(REPEATS_PER_BAND) {
            let weight = repeat.score as f32 * across.len() as f32;
            stack(&mut leads, Lead { axis, repeat, across: across.clone(), weight, blur });
        }
    }
    leads
}

fn profile(edges: &Edges, axis: Axis, across: &Range<usize>, blur: usize) -> Vec<u8> {
    if blur == 0 { edges.profile(axis, across) } else { edges.soft_profile(axis, across, blur) }
}

fn stack(leads: &mut Vec<Lead>, new: Lead) {
    let continues = |lead: &&mut Lead| {
        let (span, new_span) = (&lead.repeat.span, &new.repeat.span);
        lead.across.end == new.across.start
            && lead.repeat.lag.abs_diff(new.repeat.lag) <= 1
            && 2 * overlap(span, new_span) > span.len().min(new_span.len())
    };
    let Some(lead) = leads.iter_mut().find(continues) else { return leads.push(new) };
    lead.across.end = new.across.end;
    lead.weight += new.weight;
    if new.repeat.score > lead.repeat.score {
        lead.repeat = new.repeat;
    }
}

impl Lead {
    pub fn region(&self) -> [Range<usize>; 2] {
        self.axis.order(self.repeat.span.clone(), self.across.clone())
    }

    pub fn lag(&self) -> f32 {
        self.repeat.lag as f32
    }

    /// Looks for a like period along the other axis, and then measures both.
    pub fn confirm(&self, edges: &Edges) -> Option<Proposal> {
        let middle = |span: &Range<usize>| Some(span.start.midpoint(span.end));
        let first = measure(&profile(edges, self.axis, &self.across, self.blur), &self.repeat);
        let crosswise = profile(edges, self.axis.other(), &self.repeat.span, self.blur);
        // Twice the longest pitch, since a fractional period may show only at its double.
        let lags = (first / MAX_ASPECT).max(MIN_PITCH) as usize..=(2.2 * first) as usize;
        let (across, second) = repeats::find(&crosswise, lags, middle(&self.across))
            .into_iter()
            .take(REPEATS_PER_BAND)
            .map(|repeat| (repeat.span.clone(), measure(&crosswise, &repeat)))
            .find(|(_, pitch)| pitch.max(first) <= MAX_ASPECT * pitch.min(first))?;
        let along = profile(edges, self.axis, &across, self.blur);
        let again = repeats::find(&along, first as usize..=first as usize + 1, middle(&self.repeat.span));
        let span = again.first().unwrap_or(&self.repeat).span.clone();
        let rulers = (
            repeats::fit_ruler(&along, &span, first, 0.5),
            repeats::fit_ruler(&crosswise, &across, second, 0.0),
        );
        Some(Proposal {
            span: self.axis.order(span, across),
            rulers: self.axis.order(rulers.0, rulers.1),
            leeway: Leeway::Any,
        })
    }

    /// The same period along the other axis, for a board with no grid lines that shows too little to
    /// repeat both ways.
    pub fn squared(&self, edges: &Edges) -> Proposal {
        let along = profile(edges, self.axis, &self.across, self.blur);
        let ruler = repeats::fit_ruler(&along, &self.repeat.span, measure(&along, &self.repeat), 0.0);
        let reach = ruler.pitch() as usize;
        let across = self.across.start.saturating_sub(reach)
            ..(self.across.end + reach).min(edges.length(self.axis.other()));
        let rulers = self.axis.order(ruler, Ruler::new(across.start as f32, [ruler.pitch(); 2]));
        Proposal { span: self.axis.order(self.repeat.span.clone(), across), rulers, leeway: Leeway::Any }
    }
}

fn measure(profile: &[u8], repeat: &Repeat) -> f32 {
    let stretch = &profile[repeat.span.clone()];
    repeats::shortest_period(stretch, repeats::fit_period(stretch, repeat.lag as f32, 1.0))
}

pub fn span_of(rect: Rect, picture: &Picture) -> [Range<usize>; 2] {
    let clip = |from: i32, to: i32, limit: u32| {
        from.clamp(0, limit as i32) as usize..to.clamp(0, limit as i32) as usize
    };
    [clip(rect.x, rect.right(), picture.width()), clip(rect.y, rect.bottom(), picture.height())]
}

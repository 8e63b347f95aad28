//! Reads cells by comparing them with a skin's pictures, for art whose shapes do not tell.

use image::{Rgba, imageops};

use super::probe::Probe;
use super::seen::Seen;
use crate::bomblink::{Cell, Dir, Fuses};
use crate::pixels::{self, Picture};
use crate::vision::Skin;
use crate::vision::thumbnail::{SIDE, Thumbnail, resample};

/// The stem of a picture whose presence says that the lowest row between the lanes is the preview.
pub const PREVIEW: &str = "preview";
const EMPTY: &str = "empty";

/// A cell is compared within this share of its side from its centre.
const RADIUS: f32 = 0.42;
/// The distance above which a look does not fit.
const WORST_FIT: f32 = 20.0;
/// The best look must be this many times closer than the best of another meaning.
const LEAD: f32 = 1.5;
/// A learned look this close to a known one adds nothing.
pub const ALIKE: f32 = 3.0;

/// Such as `empty`, `up` or `up-right`.
pub fn stem_of(cell: Cell) -> String {
    cell.map_or(EMPTY.into(), |fuses| fuses.dirs().map(Dir::name).collect::<Vec<_>>().join("-"))
}

fn cell_of(stem: &str) -> Option<Cell> {
    let dir = |name| Dir::ALL.into_iter().find(|dir| dir.name() == name);
    if stem == EMPTY { Some(None) } else { stem.split('-').map(dir).collect::<Option<Fuses>>().map(Some) }
}

/// A cell's picture, centred to a fraction of a pixel.
pub fn cut(probe: Probe<'_>) -> Picture {
    let side = probe.pitch.round();
    Picture::from_fn(side as u32, side as u32, |x, y| {
        let [x, y] = [x, y].map(|pixel| (pixel as f32 + 0.5) / side - 0.5);
        let [red, green, blue] = probe.colour(x, y).to_rgb();
        Rgba([red, green, blue, u8::MAX])
    })
}

#[derive(Clone, Debug)]
pub struct Sample {
    thumbnail: Thumbnail,
    /// The corners, where a cursor may be, and whatever is transparent in a skin's picture.
    ignored: Vec<(usize, usize)>,
}

impl Sample {
    pub fn of(cell: &Picture) -> Self {
        let mut ignored = Vec::new();
        resample(cell, pixels::bounds(cell), (SIDE, SIDE), |x, y, [.., alpha]| {
            let [across, down] = [x, y].map(|index| (index as f32 + 0.5) / SIDE as f32 - 0.5);
            if alpha < u8::MAX / 2 || across.hypot(down) > RADIUS {
                ignored.push((x, y));
            }
        });
        Self { thumbnail: Thumbnail::of(cell, pixels::bounds(cell)), ignored }
    }

    /// How far `cell` is from this look.
    pub fn distance(&self, cell: &Self) -> f32 {
        let mut look = self.thumbnail.clone();
        self.ignored.iter().for_each(|&(x, y)| look.set(x, y, cell.thumbnail.rgb(x, y)));
        look.least_difference(&cell.thumbnail)
    }
}

#[derive(Clone, Debug)]
pub struct Looks {
    samples: Vec<(Cell, Sample)>,
    pub has_preview: bool,
}

impl Looks {
    /// A bomb that the skin has no picture of is made by turning one that it has.
    pub fn of(skin: &Skin) -> Self {
        let known: Vec<_> =
            skin.looks.iter().filter_map(|look| Some((cell_of(&look.stem)?, &look.image))).collect();
        let mut samples = Vec::new();
        for (&(cell, image), turns) in known.iter().flat_map(|look| (0..4).map(move |turns| (look, turns))) {
            let turned = cell.map(|fuses| fuses.turned(turns));
            if turns == 0 || known.iter().all(|&(other, _)| other != turned) {
                let image = (0..turns).fold(image.clone(), |image, _| imageops::rotate90(&image));
                samples.push((turned, Sample::of(&image)));
            }
        }
        Self { samples, has_preview: skin.looks.iter().any(|look| look.stem == PREVIEW) }
    }

    /// Whether a bomb is painted like one of the skin's, whatever its fuses.
    pub fn resembles(&self, probe: Probe<'_>) -> bool {
        let sample = Sample::of(&cut(probe));
        self.samples.iter().any(|(cell, look)| cell.is_some() && look.distance(&sample) <= WORST_FIT)
    }

    pub fn read(&self, probe: Probe<'_>) -> Seen {
        let sample = Sample::of(&cut(probe));
        let mut fits: Vec<(f32, Cell)> =
            self.samples.iter().map(|(cell, look)| (look.distance(&sample), *cell)).collect();
        fits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let leads = |&&(best, cell): &&(f32, Cell)| {
            best <= WORST_FIT && fits.iter().all(|&(fit, other)| other == cell || fit > LEAD * best)
        };
        fits.first().filter(leads).map_or(Seen::Doubtful, |(_, cell)| cell.map_or(Seen::Empty, Seen::Bomb))
    }
}

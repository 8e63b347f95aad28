//! The ink and the paper of one line of writing.

use super::blobs::Seed;
use crate::pixels::Picture;
use crate::pixels::colour::Colour;
use crate::pixels::parts::brightness;

/// No seven-segment digit is fewer pixels tall.
pub(super) const SHORTEST_DISPLAY: u32 = 12;
/// The least distance between the ink's colour and the paper's.
const LEAST_CONTRAST: f32 = 33.0;
/// From here on, constants are shares of that distance. Paper varies by no more than this.
const ROUGHEST_PAPER: f32 = 0.4;
/// Ink starts this far from the paper; on a lit display, past the unlit segments.
const FLOOR: f32 = 0.1;
const LIT_FLOOR: f32 = 0.5;
/// A colour this far from any mix of ink and paper is neither.
const FOREIGN: f32 = 0.45;
const STRONGER: f32 = 1.5;

pub(super) struct Colours {
    paper: Colour,
    /// From the paper's colour to the ink's.
    axis: Colour,
    /// One over the square of the axis's length.
    scale: f32,
    /// Red, amber or green on dark.
    is_lit: bool,
    pub is_green: bool,
}

impl Colours {
    /// `None` unless the seed stands clear on a plain background.
    pub fn of(picture: &Picture, seed: Seed) -> Option<Self> {
        let bounds = seed.bounds;
        let (columns, rows) = (bounds.x..bounds.right(), bounds.y..bounds.bottom());
        let pixel = |(x, y): (i32, i32)| Some(picture.get_pixel_checked(x as u32, y as u32)?.0);
        let above_and_below = columns.clone().flat_map(|x| [(x, rows.start - 1), (x, rows.end)]);
        let beside = rows.clone().flat_map(|y| [(columns.start - 1, y), (columns.end, y)]);
        let mut ring: Vec<_> = above_and_below.chain(beside).filter_map(pixel).collect();
        (ring.len() > bounds.height as usize).then_some(())?;
        let step = 1 + bounds.height as usize / 32;
        let sampled = rows.step_by(step).flat_map(|y| columns.clone().step_by(step).map(move |x| (x, y)));
        let mut inside: Vec<_> = sampled.filter_map(pixel).collect();

        let toward_ink = |pixel: &[u8; 4]| if seed.light { brightness(*pixel) } else { !brightness(*pixel) };
        let ranked = |pixels: &mut [[u8; 4]], percent: usize| {
            colour(*pixels.select_nth_unstable_by_key(pixels.len() * percent / 100, toward_ink).1)
        };
        // Thin strokes reach their full colour in few pixels; in thick ones the strongest are JPEG's overshoot.
        let ink = ranked(&mut inside, if bounds.height < 16 { 94 } else { 88 });
        let paper = ranked(&mut ring, 35);
        let (contrast, roughness) =
            (ink.distance(paper), ranked(&mut ring, 60).distance(ranked(&mut ring, 10)));
        let [red, green, blue] = ink.to_rgb();
        (contrast >= LEAST_CONTRAST && roughness <= ROUGHEST_PAPER * contrast).then(|| Self {
            paper,
            axis: ink - paper,
            scale: contrast.powi(-2),
            is_lit: seed.light && blue < red.max(green) / 2 && bounds.height >= SHORTEST_DISPLAY,
            is_green: red.max(blue) < green / 2,
        })
    }

    /// How much ink, from 0 to 1, a pixel holds. `None` for a foreign colour.
    #[inline]
    pub fn cover(&self, pixel: [u8; 4]) -> Option<f32> {
        let floor = if self.is_lit { LIT_FLOOR } else { FLOOR };
        Some(((self.along(pixel)? - floor) / (1.0 - floor)).clamp(0.0, 1.0))
    }

    pub fn is_stronger(&self, pixel: [u8; 4]) -> bool {
        self.along(pixel) > Some(STRONGER)
    }

    #[inline]
    fn along(&self, pixel: [u8; 4]) -> Option<f32> {
        let offset = colour(pixel) - self.paper;
        let along = offset.dot(self.axis) * self.scale;
        (offset.dot(offset) * self.scale - along * along < FOREIGN * FOREIGN).then_some(along)
    }
}

#[inline]
fn colour([red, green, blue, _]: [u8; 4]) -> Colour {
    Colour::from_rgb([red, green, blue])
}

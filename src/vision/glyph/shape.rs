//! A mark's outline at one size, and the numbers by which two outlines are compared.
//!
//! A mark is centred and scaled by its moments, and described by how much of its outline faces each of
//! eight ways in each of 25 zones. That changes little with a font's weight, width or blur.

use std::f32::consts::{FRAC_PI_2, SQRT_2};

use multiversion::multiversion;

/// The side of a normalised mark, in pixels.
pub const SIDE: usize = 20;
const ZONES: usize = 5;
const WAYS: usize = 8;
pub const LENGTH: usize = ZONES * ZONES * WAYS;
/// The length of every description, chosen so that products fit their integers.
const UNIT: f32 = 4096.0;
/// The normalised square spans this many standard deviations of the ink.
const DEVIATIONS: f32 = 4.4;

/// How much ink, from 0 to 1, each pixel of a rectangle holds.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub width: usize,
    pub height: usize,
    pub ink: Vec<f32>,
}

impl Coverage {
    /// The mark centred and scaled into a square. A narrow mark stays somewhat narrow.
    pub fn normalised(&self) -> [u8; SIDE * SIDE] {
        let [(mid_x, spread_x), (mid_y, spread_y)] = self.moments();
        let ratio = spread_x.min(spread_y) / spread_x.max(spread_y);
        let narrowing = (FRAC_PI_2 * ratio).sin().sqrt();
        let step = |spread: f32, other: f32| {
            DEVIATIONS * spread / SIDE as f32 / if spread < other { narrowing } else { 1.0 }
        };
        let columns = taps(mid_x, step(spread_x, spread_y), self.width);
        let mut square = [0; SIDE * SIDE];
        let mut line = vec![0.0; self.width];
        for (out, rows) in square.chunks_mut(SIDE).zip(taps(mid_y, step(spread_y, spread_x), self.height)) {
            line.fill(0.0);
            for (y, weight) in rows {
                line.iter_mut().zip(&self.ink[y * self.width..]).for_each(|(sum, ink)| *sum += weight * ink);
            }
            for (out, taps) in out.iter_mut().zip(&columns) {
                *out = (255.0 * taps.clone().map(|(x, weight)| weight * line[x]).sum::<f32>() + 0.5) as u8;
            }
        }
        square
    }

    /// The ink's mean and standard deviation along x and y, in pixels.
    pub fn moments(&self) -> [(f32, f32); 2] {
        let (mut columns, mut rows) = (vec![0.0; self.width], Vec::with_capacity(self.height));
        for line in self.ink.chunks(self.width) {
            columns.iter_mut().zip(line).for_each(|(sum, ink)| *sum += ink);
            rows.push(line.iter().sum());
        }
        [columns, rows].map(|sums: Vec<f32>| {
            let mass = sums.iter().sum::<f32>().max(f32::EPSILON);
            let average = |of: &dyn Fn(f32) -> f32| {
                sums.iter().enumerate().map(|(i, sum)| sum * of(i as f32)).sum::<f32>() / mass
            };
            let mean = average(&|i| i);
            // A pixel is not a point: it has a spread of its own.
            (mean, (average(&|i| (i - mean) * (i - mean)) + 1.0 / 6.0).sqrt())
        })
    }
}

/// For each pixel of the square along one axis, the source pixels that it is mixed from.
fn taps(middle: f32, step: f32, limit: usize) -> [impl Iterator<Item = (usize, f32)> + Clone; SIDE] {
    let reach = step.max(1.0);
    std::array::from_fn(|i| {
        let place = middle + (i as f32 - (SIDE - 1) as f32 / 2.0) * step;
        let sources =
            (place - reach + 1.0).max(0.0) as usize..((place + reach + 1.0).max(0.0) as usize).min(limit);
        sources.map(move |source| (source, (1.0 - (source as f32 - place).abs() / reach).max(0.0) / reach))
    })
}

#[derive(Clone, Debug)]
pub struct GradientHistogram([i16; LENGTH]);

impl GradientHistogram {
    pub fn of(square: &[u8; SIDE * SIDE]) -> Self {
        let mut padded = [[0_i16; SIDE + 2]; SIDE + 2];
        for (out, row) in padded[1..].iter_mut().zip(square.chunks(SIDE)) {
            out[1..].iter_mut().zip(row).for_each(|(out, &ink)| *out = ink.into());
        }
        // One zone more on each side takes what spills over, so that the loop needs no bounds.
        let mut zones = [[[0.0_f32; WAYS]; ZONES + 2]; ZONES + 2];
        for (y, rows) in padded.windows(3).enumerate() {
            let mut line = [[0.0_f32; WAYS]; ZONES + 2];
            for x in 0..SIDE {
                let column = |x: usize| rows[0][x] + 2 * rows[1][x] + rows[2][x];
                let row = |y: usize| rows[y][x] + 2 * rows[y][x + 1] + rows[y][x + 2];
                let (dx, dy) = (column(x + 2) - column(x), row(2) - row(0));
                if dx != 0 || dy != 0 {
                    let (zone, upper) = ZONE_OF[x];
                    for (way, amount) in ways(dx, dy) {
                        line[zone][way] += amount * (1.0 - upper);
                        line[zone + 1][way] += amount * upper;
                    }
                }
            }
            let (zone, upper) = ZONE_OF[y];
            for (zone, weight) in [(zone, 1.0 - upper), (zone + 1, upper)] {
                let sums = zones[zone].as_flattened_mut().iter_mut();
                sums.zip(line.as_flattened()).for_each(|(sum, amount)| *sum += weight * amount);
            }
        }
        let amounts: [f32; LENGTH] =
            std::array::from_fn(|i| zones[1 + i / (ZONES * WAYS)][1 + i / WAYS % ZONES][i % WAYS]);
        // Square roots keep long strokes from outweighing the small parts that tell a 3 from an 8.
        let scale = UNIT / amounts.iter().sum::<f32>().max(1.0).sqrt();
        Self(amounts.map(|amount| (amount.sqrt() * scale) as i16))
    }

    /// Its numbers, which are about 1 in size where an outline runs.
    pub fn amounts(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|&amount| f32::from(amount) * (7.0 / UNIT))
    }

    /// 1 for the same shape, falling towards 0.
    #[inline(always)]
    pub fn likeness(&self, other: &Self) -> f32 {
        let products = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a).wrapping_mul(i32::from(b)));
        products.fold(0, i32::wrapping_add) as f32 / (UNIT * UNIT)
    }
}

/// How like `shape` the nearest of `templates` is, trying one in every `step`.
#[multiversion(targets("x86_64+avx2"))]
pub fn nearest(templates: &[GradientHistogram], step: usize, shape: &GradientHistogram) -> f32 {
    let mut best = 0.0;
    for some in templates.chunks(step) {
        best = some[0].likeness(shape).max(best);
    }
    best
}

/// For each pixel along a side, the zone before it (counting the spare one) and its share of the next.
const ZONE_OF: [(usize, f32); SIDE] = {
    let mut table = [(0, 0.0); SIDE];
    let mut i = 0;
    while i < SIDE {
        let place = (i as f32 + 0.5) * ZONES as f32 / SIDE as f32 + 0.5;
        table[i] = (place as usize, place - (place as usize) as f32);
        i += 1;
    }
    table
};

/// Splits a gradient between the nearest straight way and the nearest diagonal.
#[inline]
fn ways(dx: i16, dy: i16) -> [(usize, f32); 2] {
    let (across, down) = (dx.abs(), dy.abs());
    let straight = if across >= down { usize::from(dx < 0) } else { 2 + usize::from(dy < 0) };
    let diagonal = 4 + usize::from(dx < 0) + 2 * usize::from(dy < 0);
    [(straight, f32::from((across - down).abs())), (diagonal, SQRT_2 * f32::from(across.min(down)))]
}

//! Cells at one small size, so that any two can be compared in a few nanoseconds.

use std::ops::Range;

use multiversion::multiversion;

use crate::pixels::colour::Colour;
use crate::pixels::{Picture, Rect};

pub const SIDE: usize = 16;
pub const AREA: usize = SIDE * SIDE;

/// Calls `put(column, row, colour)` with `rect` averaged down (or repeated up) to `width` by `height`.
/// Where `rect` leaves the picture, the picture's edge is repeated.
#[multiversion(targets("x86_64+avx2"))]
pub fn resample(
    picture: &Picture,
    rect: Rect,
    (width, height): (usize, usize),
    mut put: impl FnMut(usize, usize, [u8; 4]),
) {
    let columns = slices(rect.x, rect.width, width, picture.width());
    let (left, right) = (columns[0].start, columns[width - 1].end);
    if rect.width as usize <= width && rect.height as usize <= height {
        for (row, lines) in slices(rect.y, rect.height, height, picture.height()).into_iter().enumerate() {
            let line = &picture.as_raw().as_chunks::<4>().0[lines.start * picture.width() as usize..];
            columns.iter().enumerate().for_each(|(column, span)| put(column, row, line[span.start]));
        }
        return;
    }
    let stride = picture.width() as usize * 4;
    // The last count of pixels, and its reciprocal in fixed point.
    let mut divisor = (0, 0);
    let mut sums = vec![0_u32; (right - left) * 4];
    for (row, lines) in slices(rect.y, rect.height, height, picture.height()).into_iter().enumerate() {
        sums.fill(0);
        for line in lines.clone() {
            let bytes = &picture.as_raw()[line * stride + left * 4..];
            sums.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum = sum.wrapping_add(byte.into()));
        }
        let (pixels, _) = sums.as_chunks::<4>();
        for (column, span) in columns.iter().enumerate() {
            let mut total = [0_u32; 4];
            for pixel in &pixels[span.start - left..span.end - left] {
                total.iter_mut().zip(pixel).for_each(|(total, &sum)| *total = total.wrapping_add(sum));
            }
            let count = span.len() * lines.len();
            if count != divisor.0 {
                divisor = (count, (1_u64 << 32).div_ceil(count as u64));
            }
            let mean = |sum: u32| (u64::from(sum).wrapping_mul(divisor.1).wrapping_add(1 << 31) >> 32) as u8;
            put(column, row, [mean(total[0]), mean(total[1]), mean(total[2]), mean(total[3])]);
        }
    }
}

/// Cuts `length` pixels from `start` into `count` slices, none empty and all below `limit`.
fn slices(start: i32, length: u32, count: usize, limit: u32) -> Vec<Range<usize>> {
    let edge = |i: usize| i64::from(start) + ((i * length as usize + count / 2) / count) as i64;
    (0..count)
        .map(|i| {
            let from = edge(i).min(i64::from(start) + i64::from(length) - 1).clamp(0, i64::from(limit) - 1);
            from as usize..edge(i + 1).clamp(from + 1, i64::from(limit)) as usize
        })
        .collect()
}

/// The red, green and blue planes of a cell, one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thumbnail([u8; 3 * AREA]);

impl Thumbnail {
    pub fn of(picture: &Picture, rect: Rect) -> Self {
        let mut thumbnail = Self([0; 3 * AREA]);
        resample(picture, rect, (SIDE, SIDE), |x, y, [r, g, b, _]| thumbnail.set(x, y, [r, g, b]));
        thumbnail
    }

    #[inline]
    pub fn rgb(&self, x: usize, y: usize) -> [u8; 3] {
        let at = y * SIDE + x;
        [self.0[at], self.0[AREA + at], self.0[2 * AREA + at]]
    }

    #[inline]
    pub fn colour(&self, x: usize, y: usize) -> Colour {
        Colour::from_rgb(self.rgb(x, y))
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, rgb: [u8; 3]) {
        let at = y * SIDE + x;
        [self.0[at], self.0[AREA + at], self.0[2 * AREA + at]] = rgb;
    }

    /// The sum of all values: thumbnails that differ much in it cannot be alike.
    pub fn weight(&self) -> u32 {
        self.0.iter().map(|&value| u32::from(value)).fold(0, u32::wrapping_add)
    }

    /// Whether no value differs by more than `worst`, nor all on average by more than `mean`.
    pub fn is_within(&self, other: &Self, worst: u8, mean: f32) -> bool {
        let mut total = 0;
        for (a, b) in self.0.as_chunks::<128>().0.iter().zip(other.0.as_chunks::<128>().0) {
            let differences = || a.iter().zip(b).map(|(a, b)| a.abs_diff(*b));
            if differences().fold(0, u8::max) > worst {
                return false;
            }
            total += differences().map(u32::from).fold(0, u32::wrapping_add);
        }
        total as f32 <= mean * self.0.len() as f32
    }

    /// The mean difference from one flat colour.
    pub fn departure_from(&self, rgb: [u8; 3]) -> f32 {
        let planes = self.0.chunks(AREA).zip(rgb);
        let total: u32 = planes
            .flat_map(|(plane, flat)| plane.iter().map(move |v| u32::from(v.abs_diff(flat))))
            .fold(0, u32::wrapping_add);
        total as f32 / self.0.len() as f32
    }

    /// How far the brightness of whole rows ranges, or of whole columns if that is less. A border raises
    /// both, and a line that runs through the cell only one.
    pub fn least_variation(&self) -> f32 {
        let range = |place: fn(usize, usize) -> (usize, usize)| {
            let light = |line: usize| {
                (0..SIDE).map(|i| place(line, i)).map(|(x, y)| self.colour(x, y).light).sum::<f32>()
                    / SIDE as f32
            };
            let lights = || (0..SIDE).map(light);
            lights().fold(f32::MIN, f32::max) - lights().fold(f32::MAX, f32::min)
        };
        range(|col, row| (col, row)).min(range(|row, col| (col, row)))
    }

    /// The root mean square difference inside the rim.
    pub fn difference(&self, other: &Self) -> f32 {
        self.shifted_difference(other, (1, 1))
    }

    /// The same at the best of the shifts by up to a pixel.
    pub fn least_difference(&self, other: &Self) -> f32 {
        (0..9).map(|i| self.shifted_difference(other, (i % 3, i / 3))).fold(f32::INFINITY, f32::min)
    }

    fn shifted_difference(&self, other: &Self, (dx, dy): (usize, usize)) -> f32 {
        // Whole runs of rows are compared at once, which is quick, and the rim is then masked out.
        const LENGTH: usize = (SIDE - 2) * SIDE - 2;
        const INSIDE: [u8; LENGTH] = {
            let (mut mask, mut i) = ([0; LENGTH], 0);
            while i < LENGTH {
                mask[i] = if i % SIDE < SIDE - 2 { u8::MAX } else { 0 };
                i += 1;
            }
            mask
        };
        let squares = |plane: usize| {
            let pairs =
                self.0[plane * AREA + SIDE + 1..].iter().zip(&other.0[plane * AREA + dy * SIDE + dx..]);
            let steps = pairs.zip(&INSIDE).map(|((a, b), inside)| u16::from(a.abs_diff(*b) & inside));
            steps.map(|step| u32::from(step.wrapping_mul(step))).fold(0, u32::wrapping_add)
        };
        ((0..3).map(squares).sum::<u32>() as f32 / (3 * (SIDE - 2) * (SIDE - 2)) as f32).sqrt()
    }

    /// Each value combined with its eight neighbours. The edges wrap, as a grid line may fall on either side.
    fn spread(&self, pick: impl Fn(u8, u8) -> u8) -> Self {
        let combine = |own: &mut [u8; AREA], other: &[u8; AREA]| {
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = pick(*own, other));
        };
        let mut spread = self.clone();
        for plane in spread.0.as_chunks_mut::<AREA>().0 {
            let (mut left, mut right) = (*plane, *plane);
            for (left, right) in
                left.as_chunks_mut::<SIDE>().0.iter_mut().zip(right.as_chunks_mut::<SIDE>().0)
            {
                let row = u128::from_le_bytes(*left);
                (*left, *right) = (row.rotate_left(8).to_le_bytes(), row.rotate_right(8).to_le_bytes());
            }
            combine(plane, &left);
            combine(plane, &right);
            let (mut above, mut below) = (*plane, *plane);
            above.rotate_left(SIDE);
            below.rotate_right(SIDE);
            combine(plane, &above);
            combine(plane, &below);
        }
        spread
    }
}

/// A thumbnail that can be compared with a pixel of slack, for cells that lie at fractional places.
#[derive(Clone, Debug)]
pub struct Slack {
    pub thumbnail: Thumbnail,
    low: Thumbnail,
    high: Thumbnail,
    /// All ones for a pixel that is compared, and zero for one that is not.
    counted: [u8; AREA],
}

impl Slack {
    pub fn new(thumbnail: Thumbnail) -> Self {
        Self {
            low: thumbnail.spread(u8::min),
            high: thumbnail.spread(u8::max),
            counted: [u8::MAX; AREA],
            thumbnail,
        }
    }

    /// Leaves the pixels that are `unknown` out of every comparison.
    pub fn without(self, unknown: impl Fn(usize, usize) -> bool) -> Self {
        Self {
            counted: std::array::from_fn(|i| if unknown(i % SIDE, i / SIDE) { 0 } else { u8::MAX }),
            ..self
        }
    }

    /// The mean difference that no shift by a pixel explains.
    pub fn distance(&self, other: &Self) -> f32 {
        let sum = |excess: [u8; AREA]| excess.as_chunks::<16>().0.iter().map(sum_of_bytes).sum::<u32>();
        let total: u32 =
            (0..3).map(|plane| sum(self.excess(other, plane)) + sum(other.excess(self, plane))).sum();
        total as f32 / (2 * 3 * AREA) as f32
    }

    /// For each pixel of `other`, how far it lies outside the colours that this one has around there.
    pub fn misfit(&self, other: &Self) -> [u8; AREA] {
        let [red, green, blue] = [0, 1, 2].map(|plane| self.excess(other, plane));
        std::array::from_fn(|i| red[i].max(green[i]).max(blue[i]))
    }

    fn excess(&self, other: &Self, plane: usize) -> [u8; AREA] {
        let [low, high, values] =
            [&self.low, &self.high, &other.thumbnail].map(|all| &all.0.as_chunks::<AREA>().0[plane]);
        let mut excess = [0; AREA];
        for (i, excess) in excess.iter_mut().enumerate() {
            let outside = low[i].saturating_sub(values[i]) | values[i].saturating_sub(high[i]);
            *excess = outside & self.counted[i] & other.counted[i];
        }
        excess
    }
}

fn sum_of_bytes(bytes: &[u8; 16]) -> u32 {
    bytes.iter().fold(0, |sum: u32, &byte| sum.wrapping_add(byte.into()))
}

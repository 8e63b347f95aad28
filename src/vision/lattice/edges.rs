//! Where a picture has straight edges, gathered in one pass so that any band's profile is cheap.

use std::ops::Range;

use multiversion::multiversion;

use crate::pixels::Picture;

/// Edges are averaged along this many pixels, which keeps lines and weakens noise.
pub const STRIP: usize = 8;
/// A profile keeps only what stands above the mean of this many pixels on either side.
const SURROUND: usize = 6;

/// The direction in which a profile runs: `X` crosses upright edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }

    /// Puts a value on this axis and one on the other into the order x, y.
    pub fn order<T>(self, on: T, other: T) -> [T; 2] {
        match self {
            Self::X => [on, other],
            Self::Y => [other, on],
        }
    }

    #[inline]
    pub fn length(self, picture: &Picture) -> usize {
        [picture.width(), picture.height()][self as usize] as usize
    }

    /// How far into the picture's pixels the line `index` along this axis lies, or the nearest line that
    /// the picture has. Offsets on the two axes add up to a pixel's.
    #[inline]
    pub fn offset(self, picture: &Picture, index: i32) -> usize {
        let step = [1, picture.width() as usize][self as usize];
        index.min(self.length(picture) as i32 - 1).max(0) as usize * step
    }
}

/// Edge strengths by the summed difference of the three channels. They grow with its logarithm, so
/// that the faint seams of a chequered lawn are not drowned by the digits on it.
pub struct Strengths([u8; 3 * 255 + 1]);

impl Strengths {
    pub fn new() -> Self {
        Self(std::array::from_fn(|step| (8.0 * (1.0 + (step as f32 - 2.0).max(0.0) / 6.0).log2()) as u8))
    }

    #[inline]
    pub fn of(&self, step: usize) -> u8 {
        self.0[step]
    }

    #[inline]
    fn between(&self, a: &[u16; 4], b: &[u16; 4]) -> u8 {
        self.of_strip([a[0].abs_diff(b[0]), a[1].abs_diff(b[1]), a[2].abs_diff(b[2]), 0])
    }

    /// From the steps in each channel, added up across a strip.
    #[inline]
    fn of_strip(&self, [red, green, blue, _]: [u16; 4]) -> u8 {
        self.0[(usize::from(red) + usize::from(green) + usize::from(blue)) / STRIP]
    }
}

/// For each axis and each strip across it, the strength of the edge before every pixel.
pub struct Edges {
    strips: [Vec<u8>; 2],
    lengths: [usize; 2],
    pub strengths: Strengths,
}

impl Edges {
    pub fn of(picture: &Picture) -> Self {
        let strengths = Strengths::new();
        Self {
            strips: rayon::join(|| upright_edges(picture, &strengths), || level_edges(picture, &strengths))
                .into(),
            lengths: Axis::BOTH.map(|axis| axis.length(picture)),
            strengths,
        }
    }

    pub fn length(&self, axis: Axis) -> usize {
        self.lengths[axis as usize]
    }

    /// The peaks of edge strength along `axis`, averaged over the pixels `across` it.
    pub fn profile(&self, axis: Axis, across: &Range<usize>) -> Vec<u8> {
        let (sums, count) = self.sums(axis, across);
        peaks(&sums, count)
    }

    /// Where along `axis` there is more to see than nearby, blurred by `blur` pixels so that all digits
    /// look alike.
    pub fn soft_profile(&self, axis: Axis, across: &Range<usize>, blur: usize) -> Vec<u8> {
        const GAIN: f32 = 16.0;
        const NOISE: f32 = 3.0;
        let (sums, count) = self.sums(axis, across);
        let means: Vec<f32> = sums.iter().map(|&sum| sum as f32 * GAIN / count as f32).collect();
        let (soft, surround) = (blurred(&blurred(&means, blur), blur), blurred(&means, 5 * blur));
        soft.iter().zip(surround).map(|(soft, surround)| (soft - surround - NOISE) as u8).collect()
    }

    /// The edge strengths added up over the strips `across` the axis, and how many strips that is.
    fn sums(&self, axis: Axis, across: &Range<usize>) -> (Vec<u32>, usize) {
        let length = self.length(axis);
        let first = across.start / STRIP;
        let count = (across.end / STRIP).saturating_sub(first).max(1);
        let mut sums = vec![0_u32; length];
        for strip in self.strips[axis as usize].chunks(length).skip(first).take(count) {
            sums.iter_mut().zip(strip).for_each(|(sum, &edge)| *sum = sum.wrapping_add(edge.into()));
        }
        (sums, count)
    }

    /// The same with the weight on edges that run for most of a cell `pitch` long, as a digit's do not.
    pub fn long_profile(&self, axis: Axis, across: &Range<usize>, pitch: f32) -> Vec<u8> {
        let length = self.length(axis);
        let all = self.strips[axis as usize].chunks(length);
        let strips: Vec<&[u8]> = all.take(across.end.div_ceil(STRIP)).skip(across.start / STRIP).collect();
        let runs = strips.windows(((0.7 * pitch) as usize / STRIP).max(1));
        let (count, mut sums) = (runs.len().max(1), vec![0_u32; length]);
        for run in runs {
            let mut least = run[0].to_vec();
            for strip in &run[1..] {
                least.iter_mut().zip(*strip).for_each(|(least, &edge)| *least = edge.min(*least));
            }
            for ((sum, least), &edge) in sums.iter_mut().zip(least).zip(run[0]) {
                *sum = sum.wrapping_add(3 * u32::from(least) + u32::from(edge));
            }
        }
        peaks(&sums, 4 * count)
    }
}

fn peaks(sums: &[u32], count: usize) -> Vec<u8> {
    const GAIN: f32 = 8.0;
    const NOISE: f32 = 4.0;
    let mut padded = vec![0.0; SURROUND];
    padded.extend(sums.iter().map(|&sum| sum as i32 as f32 * (GAIN / count as f32)));
    padded.extend([0.0; SURROUND]);
    let mut running: f32 = padded[..2 * SURROUND].iter().sum();
    let peak = |window: &[f32]| {
        running += window[2 * SURROUND];
        let smooth = (window[SURROUND - 1] + 2.0 * window[SURROUND] + window[SURROUND + 1]) / 4.0;
        let height = smooth - running * (1.0 / (2 * SURROUND + 1) as f32) - NOISE;
        running -= window[0];
        height as u8
    };
    padded.windows(2 * SURROUND + 1).map(peak).collect()
}

fn blurred(values: &[f32], radius: usize) -> Vec<f32> {
    let mut totals = vec![0.0];
    totals.extend(values.iter().scan(0.0, |total, value| {
        *total += value;
        Some(*total)
    }));
    let mean = |i: usize| {
        (totals[(i + radius + 1).min(values.len())] - totals[i.saturating_sub(radius)])
            / (2 * radius + 1) as f32
    };
    (0..values.len()).map(mean).collect()
}

#[multiversion(targets("x86_64+avx2"))]
fn upright_edges(picture: &Picture, strengths: &Strengths) -> Vec<u8> {
    let stride = picture.width() as usize * 4;
    let mut edges = Vec::with_capacity(picture.as_raw().len() / (4 * STRIP));
    let (mut sums, mut steps) = (vec![0_u16; stride], vec![0_u16; stride - 4]);
    for strip in picture.as_raw().chunks_exact(stride * STRIP) {
        sums.fill(0);
        for line in strip.chunks_exact(stride) {
            sums.iter_mut().zip(line).for_each(|(sum, &byte)| *sum = sum.wrapping_add(byte.into()));
        }
        edges.push(0);
        steps.iter_mut().zip(sums.iter().zip(&sums[4..])).for_each(|(step, (a, b))| *step = a.abs_diff(*b));
        edges.extend(steps.as_chunks::<4>().0.iter().map(|&steps| strengths.of_strip(steps)));
    }
    edges
}

#[multiversion(targets("x86_64+avx2"))]
fn level_edges(picture: &Picture, strengths: &Strengths) -> Vec<u8> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let mut edges = vec![0; width / STRIP * height];
    let mut above = vec![[0; 4]; width / STRIP];
    for (y, line) in picture.as_raw().chunks_exact(width * 4).enumerate() {
        for (strip, (pixels, above)) in line.as_chunks::<{ 4 * STRIP }>().0.iter().zip(&mut above).enumerate()
        {
            let sums = channel_sums(pixels);
            if y > 0 && sums != *above {
                edges[strip * height + y] = strengths.between(&sums, above);
            }
            *above = sums;
        }
    }
    edges
}

/// Adds up a strip's pixels two at a time, with each channel in 16 bits of a wide integer.
#[inline]
fn channel_sums(pixels: &[u8; 4 * STRIP]) -> [u16; 4] {
    const ALTERNATE: u64 = 0x00ff_00ff_00ff_00ff;
    let (mut red_blue, mut green) = (0_u64, 0_u64);
    for pair in pixels.as_chunks::<8>().0 {
        let pair = u64::from_le_bytes(*pair);
        red_blue = red_blue.wrapping_add(pair & ALTERNATE);
        green = green.wrapping_add((pair >> 8) & ALTERNATE);
    }
    let (red_blue, green) = (red_blue.wrapping_add(red_blue >> 32), green.wrapping_add(green >> 32));
    [red_blue as u16, green as u16, (red_blue >> 16) as u16, 0]
}

/// The red, green and blue of the pixels at `offsets`, each added up.
#[inline(always)]
pub fn add_pixels<const N: usize>(picture: &Picture, offsets: [usize; N]) -> [i32; 3] {
    let (pixels, _) = picture.as_raw().as_chunks::<4>();
    let (mut red_blue, mut green) = (0, 0);
    for offset in offsets {
        let pixel = u32::from_le_bytes(pixels[offset]);
        red_blue += pixel & 0x00ff_00ff;
        green += pixel & 0xff00;
    }
    [(red_blue & 0xffff) as i32, (green >> 8) as i32, (red_blue >> 16) as i32]
}

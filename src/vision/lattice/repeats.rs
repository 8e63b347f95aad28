//! Stretches of an edge profile that repeat, and their exact period.

use std::ops::{Range, RangeInclusive};

use multiversion::multiversion;

use super::ruler::Ruler;

/// Profiles are compared in blocks of this many pixels, one SIMD register's worth.
const BLOCK: usize = 16;
/// What each block costs, so that a stretch does not run on through blank space for nothing.
const BLOCK_COST: i32 = 6;
pub const MIN_PITCH: f32 = 8.5;
/// A stretch must be this many periods long.
const MIN_PERIODS: f32 = 3.4;

/// A stretch of a profile that looks the same when shifted by `lag`.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub lag: usize,
    pub span: Range<usize>,
    pub score: i32,
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// The strongest repeats of `profile`, best first, without those that are multiples of another.
/// With `through`, only stretches that hold that place count.
pub fn find(profile: &[u8], lags: RangeInclusive<usize>, through: Option<usize>) -> Vec<Repeat> {
    if profile.iter().all(|&height| height == 0) {
        return Vec::new();
    }
    let mut totals = vec![0];
    totals.extend(profile.iter().scan(0, |total, &value| {
        *total += i32::from(value);
        Some(*total)
    }));
    let masses: Vec<i32> = totals.iter().zip(totals.iter().skip(BLOCK)).map(|(from, to)| to - from).collect();
    let (mut shared, mut scores) = (vec![0; profile.len()], Vec::new());
    let by_lag: Vec<Repeat> = (*lags.start()..=(*lags.end()).min(2 * profile.len() / 7))
        .map(|lag| {
            block_scores(profile, &masses, lag, &mut shared, &mut scores);
            let (score, blocks) = match through {
                Some(place) => best_run_through(&scores, place.saturating_sub(lag / 2) / BLOCK),
                None => best_run(&scores),
            };
            let span = blocks.start * BLOCK..(blocks.end * BLOCK + lag).min(profile.len());
            let long_enough = span.len() as f32 >= MIN_PERIODS * lag as f32;
            Repeat { lag, span, score: if long_enough { score } else { 0 } }
        })
        .collect();
    fundamentals(&by_lag)
}

/// The share of the profile's peaks that it has again `lag` further on.
pub fn share_repeated(profile: &[u8], lag: usize) -> f32 {
    let pairs = profile.iter().zip(profile.iter().skip(lag)).map(|(&a, &b)| (u32::from(a), u32::from(b)));
    let (shared, all) = pairs.fold((0, 1), |(shared, all), (a, b)| (shared + 2 * a.min(b), all + a + b));
    shared as f32 / all as f32
}

/// For each block, twice what the profile shares with its shifted self, less what it does not.
/// `masses` has the sum of the block that begins at each place; `shared` is room to work in.
#[multiversion(targets("x86_64+avx2"))]
fn block_scores(profile: &[u8], masses: &[i32], lag: usize, shared: &mut [u8], scores: &mut Vec<i32>) {
    let shared = &mut shared[..profile.len() - lag];
    for (shared, (&own, &shifted)) in shared.iter_mut().zip(profile.iter().zip(&profile[lag..])) {
        *shared = own.min(shifted);
    }
    let (blocks, _) = shared.as_chunks::<BLOCK>();
    scores.resize(blocks.len(), 0);
    for (i, (score, block)) in scores.iter_mut().zip(blocks).enumerate() {
        *score = 4 * sum_of(block) - masses[i * BLOCK] - masses[i * BLOCK + lag] - BLOCK_COST;
    }
}

/// Adds up the bytes in the four quarters of a wide integer, and then the quarters.
#[inline]
fn sum_of(block: &[u8; BLOCK]) -> i32 {
    const ALTERNATE: u64 = 0x00ff_00ff_00ff_00ff;
    let all = u128::from_le_bytes(*block);
    let pairs = |half: u64| (half & ALTERNATE) + (half >> 8 & ALTERNATE);
    ((pairs(all as u64) + pairs((all >> 64) as u64)).wrapping_mul(0x0001_0001_0001_0001) >> 48) as i32
}

fn best_run(scores: &[i32]) -> (i32, Range<usize>) {
    let (mut best, mut sum, mut start) = ((0, 0..0), 0, 0);
    for (i, score) in scores.iter().enumerate() {
        if sum <= 0 {
            (sum, start) = (0, i);
        }
        sum += score;
        if sum > best.0 {
            best = (sum, start..i + 1);
        }
    }
    best
}

fn best_run_through(scores: &[i32], block: usize) -> (i32, Range<usize>) {
    fn best_prefix<'a>(scores: impl Iterator<Item = &'a i32>) -> (i32, usize) {
        let sums = scores.scan(0, |sum, score| {
            *sum += score;
            Some(*sum)
        });
        sums.zip(1..).fold((0, 0), |best, next| if next.0 > best.0 { next } else { best })
    }
    let (before, after) = scores.split_at(block.min(scores.len()));
    let (left, right) = (best_prefix(before.iter().rev()), best_prefix(after.iter()));
    (left.0 + right.0, before.len() - left.1..before.len() + right.1)
}

fn fundamentals(by_lag: &[Repeat]) -> Vec<Repeat> {
    let score = |i: usize| by_lag.get(i).map_or(0, |repeat| repeat.score);
    let mut kept: Vec<Repeat> = Vec::new();
    for (i, repeat) in by_lag.iter().enumerate() {
        let is_peak = repeat.score > score(i.wrapping_sub(1)).max(0) && repeat.score >= score(i + 1);
        if is_peak && !kept.iter().any(|shorter| explains(shorter, repeat)) {
            kept.push(repeat.clone());
        }
    }
    kept.sort_by_key(|repeat| -repeat.score);
    kept
}

/// A fractional period matches worse than its multiples do, so the shorter lag may be much the weaker.
fn explains(shorter: &Repeat, longer: &Repeat) -> bool {
    let times = (longer.lag as f32 / shorter.lag as f32).round();
    times >= 2.0
        && (longer.lag as f32 / times - shorter.lag as f32).abs() <= 0.75
        && 2 * overlap(&shorter.span, &longer.span) > longer.span.len()
        && 2 * shorter.score > longer.score
}

/// The period within `slack` of `near` at which the profile's peaks pile up most sharply.
pub fn fit_period(profile: &[u8], near: f32, slack: f32) -> f32 {
    let peaks = peaks_of(profile);
    let bins = near.round() as usize;
    let sharpness = |period: f32| sharpness(&peaks, 0.0, [period; 2], bins);
    let search = |centre: f32, step: f32, steps: i32| {
        let trials = (-steps..=steps).map(|i| centre + i as f32 * step);
        trials.map(|p| (sharpness(p), p)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(centre, |best| best.1)
    };
    // This much moves the far end by a pixel.
    let step = near / profile.len().max(1) as f32;
    let best = search(search(near, step, (slack / step).ceil() as i32), step / 6.0, 5);
    if (best - best.round()).abs() < 0.7 * step { best.round() } else { best }
}

/// The shortest whole fraction of `period` by which the profile still repeats.
pub fn shortest_period(profile: &[u8], period: f32) -> f32 {
    const SHARED: f32 = 0.72;
    let peaks = peaks_of(profile);
    let share_in = |parts: usize| {
        let part = (period / parts as f32).round() as usize;
        let folded = fold(&peaks, 0.0, [period; 2], part * parts);
        let shared: f32 = (0..folded.len()).map(|i| folded[i].min(folded[(i + part) % folded.len()])).sum();
        shared / folded.iter().sum::<f32>().max(1.0)
    };
    let most = ((period / MIN_PITCH) as usize).min(6);
    let shares: Vec<(usize, f32)> = (2..=most).map(|parts| (parts, share_in(parts))).collect();
    let least = shares.iter().map(|share| share.1 - 0.06).fold(SHARED, f32::max);
    shares.iter().rfind(|share| share.1 > least).map_or(period, |&(parts, _)| period / parts as f32)
}

fn peaks_of(profile: &[u8]) -> Vec<(f32, f32)> {
    let raised = profile.iter().enumerate().filter(|&(_, &height)| height > 0);
    raised.map(|(place, &height)| (place as f32, f32::from(height))).collect()
}

/// A ruler for `span` of the profile, with one pitch within `slack` of `near`.
pub fn fit_ruler(profile: &[u8], span: &Range<usize>, near: f32, slack: f32) -> Ruler {
    Ruler::new(span.start as f32, [fit_period(&profile[span.clone()], near, slack); 2])
}

/// A ruler with two whole pitches, a pixel apart, if the cells on the two sides of some place are
/// clearly more alike with those than with the `even` pitch.
pub fn fit_two_pitches(profile: &[u8], span: &Range<usize>, even: f32) -> Option<Ruler> {
    const ALIKE: f32 = 0.85;
    const CLEARLY: f32 = 0.08;
    // Faint seams beside open cells must count for nearly as much as strong ones.
    let peaks: Vec<(f32, f32)> =
        peaks_of(&profile[span.clone()]).into_iter().map(|(at, height)| (at, height.sqrt())).collect();
    let (bins, cells) = (even.round() as usize, (span.len() as f32 / even) as usize);
    let likeness = |pivot: f32, periods: [f32; 2]| {
        let (before, after) = peaks.split_at(peaks.partition_point(|peak| peak.0 < pivot));
        let [a, b] = [before, after].map(|side| fold(side, pivot, periods, bins));
        let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        product(&a, &b) / (product(&a, &a) * product(&b, &b)).sqrt().max(1.0)
    };
    let shorter =
        ((even - 0.25) as u32..=(even + 0.25) as u32).map(|short| [short as f32 + 1.0, short as f32]);
    // A pixel or two at either end does no harm.
    let pivots = (2..cells.saturating_sub(1)).step_by(1 + cells / 40).map(|cell| cell as f32 * even);
    let trials = shorter.flat_map(|periods| pivots.clone().map(move |pivot| (pivot, periods)));
    let scored = trials.map(|(pivot, periods)| (sharpness(&peaks, pivot, periods, bins), pivot, periods));
    let (fit, pivot, periods) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let gain = fit / sharpness(&peaks, 0.0, [even; 2], bins);
    let is_better = gain > 1.0 + CLEARLY
        || gain > 1.0 && likeness(pivot, periods) > ALIKE.max(likeness(pivot, [even; 2]) + CLEARLY);
    is_better.then(|| Ruler::new(span.start as f32 + pivot, periods))
}

/// How sharply the profile's peaks pile up at `period`, to compare with other periods close to `near`.
pub fn fit_of(profile: &[u8], period: f32, near: f32) -> f32 {
    sharpness(&peaks_of(profile), 0.0, [period; 2], near.round() as usize)
}

fn sharpness(peaks: &[(f32, f32)], pivot: f32, periods: [f32; 2], bins: usize) -> f32 {
    // Smoothing takes away the edge that a whole period has from landing on whole bins.
    let folded = fold(peaks, pivot, periods, bins);
    (0..bins).map(|bin| (folded[bin] + folded[(bin + 1) % bins]).powi(2)).sum()
}

/// Adds up the peaks by their place in the period, which is one of `periods` before `pivot` and the
/// other after it.
fn fold(peaks: &[(f32, f32)], pivot: f32, periods: [f32; 2], bins: usize) -> Vec<f32> {
    /// Enough whole turns to keep every place positive.
    const LEAD_IN: f32 = 256.0;
    let mut folded = vec![0.0; bins + 2];
    let rates = periods.map(f32::recip);
    for &(place, height) in peaks {
        let turns = ((place - pivot) * rates[usize::from(place >= pivot)] + LEAD_IN).max(0.0);
        let phase = (turns - turns as i32 as f32) * bins as f32;
        let bin = phase as i32;
        let upper = phase - bin as f32;
        folded[bin as usize] += height * (1.0 - upper);
        folded[bin as usize + 1] += height * upper;
    }
    folded[0] += folded[bins] + folded[bins + 1];
    folded.truncate(bins);
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Peaks three pixels wide, `period` apart, from 200 to 800 of 1000 pixels.
    fn comb(period: f32) -> Vec<u8> {
        let mut profile = vec![0; 1000];
        for tooth in (0..).map(|i| 200 + (i as f32 * period).round() as usize).take_while(|&x| x <= 800) {
            profile[tooth - 1..=tooth + 1].copy_from_slice(&[40, 90, 40]);
        }
        profile
    }

    #[test]
    fn finds_whole_and_fractional_periods() {
        for period in [10.0, 13.3, 16.0, 30.5, 37.23, 119.6] {
            let profile = comb(period);
            let repeat = &find(&profile, 9..=250, None)[0];
            let stretch = &profile[repeat.span.clone()];
            let found = shortest_period(stretch, fit_period(stretch, repeat.lag as f32, 1.0));
            assert!((found - period).abs() * 600.0 / period < 1.0, "{found} for {period}");
            assert!(repeat.span.start.abs_diff(200) <= BLOCK, "{repeat:?}");
        }
    }

    #[test]
    fn a_blank_profile_has_no_repeats() {
        assert!(find(&[0; 500], 9..=100, None).is_empty());
    }
}

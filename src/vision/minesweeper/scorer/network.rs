//! The fitted part of the scorer: a perceptron with two hidden layers. `lab train` makes its weights.

use std::sync::LazyLock;

use multiversion::multiversion;

use super::features::FEATURES;
use super::odds::{CLASSES, Odds};

pub const FIRST: usize = 128;
pub const SECOND: usize = 64;
/// The first eight features are how far each digit's template falls short of the best one.
const DIGIT_WEIGHT: f32 = 6.0;

/// Each layer has a row of weights for each input, and then a row of biases.
#[derive(Clone)]
pub struct Network {
    pub first: Vec<[f32; FIRST]>,
    pub second: Vec<[f32; SECOND]>,
    pub last: Vec<[f32; CLASSES]>,
}

static BUILT_IN: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("../../../../templates/scorer.bin")));

impl Network {
    /// A weight is stored as a count of this unit, in two bytes with the low one first.
    pub const UNIT: f32 = 1.0 / 2048.0;

    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// Weights that `bytes` lacks are 0.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut network = Self {
            first: vec![[0.0; FIRST]; FEATURES + 1],
            second: vec![[0.0; SECOND]; FIRST + 1],
            last: vec![[0.0; CLASSES]; SECOND + 1],
        };
        for (weight, &pair) in network.layers().into_iter().flatten().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) * Self::UNIT;
        }
        network
    }

    pub fn layers(&mut self) -> [&mut [f32]; 3] {
        [self.first.as_flattened_mut(), self.second.as_flattened_mut(), self.last.as_flattened_mut()]
    }

    /// The first layer's sums for the leading `features`, to which [`Network::finish`] adds the rest.
    pub fn begin(&self, features: &[f32]) -> [f32; FIRST] {
        add_rows(self.first[FEATURES], &self.first, features)
    }

    /// What the two hidden layers hold, and the result. `begun` has the first `count` features.
    pub fn finish(
        &self,
        begun: [f32; FIRST],
        count: usize,
        features: &[f32],
    ) -> ([f32; FIRST], [f32; SECOND], Odds) {
        let first = add_rows(begun, &self.first[count..], &features[count..]).map(|sum| sum.max(0.0));
        let second = add_rows(self.second[FIRST], &self.second, &first).map(|sum| sum.max(0.0));
        let mut logits = add_rows(self.last[SECOND], &self.last, &second);
        // The templates tell one digit from another, so that a rare digit needs few examples.
        logits[1..=8]
            .iter_mut()
            .zip(features)
            .for_each(|(logit, shortfall)| *logit -= DIGIT_WEIGHT * shortfall);
        (first, second, Odds::from_logits(logits))
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_rows<const N: usize>(mut sums: [f32; N], rows: &[[f32; N]], inputs: &[f32]) -> [f32; N] {
    for (row, &input) in rows.iter().zip(inputs).filter(|&(_, &input)| input != 0.0) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums
}

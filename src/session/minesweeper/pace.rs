//! How fast this game takes clicks. It starts at full speed and slows down while clicks get lost.

use std::time::Duration;

use crate::session::program::Program;

/// The gap between clicks, and the time that each is held, at each step down.
const STEPS: [Duration; 5] = [
    Duration::ZERO,
    Duration::from_millis(4),
    Duration::from_millis(18),
    Duration::from_millis(40),
    Duration::from_millis(90),
];
/// The step at which a game that looks at the mouse once a frame sees every click where it was made.
const A_FRAME: usize = 3;
pub const FRAME: Duration = STEPS[A_FRAME];
/// So many lost among the last ten is not the odd click that a game drops at any speed.
const TOO_MANY_LOST: u32 = 4;
const LAST_TEN: u16 = (1 << 10) - 1;

#[derive(Debug, Default)]
pub struct Pace {
    /// The gap that the person asked for.
    least_gap: Duration,
    step: usize,
    /// It is not known how the game reads the mouse.
    may_poll: bool,
    /// A bit for each recent click, set if it was lost.
    lost: u16,
    /// Clicks sent before this time say nothing of the present step.
    since: Duration,
}

impl Pace {
    pub fn new(least_gap: Duration, program: Program) -> Self {
        let step = if program.polls_the_mouse { A_FRAME } else { 0 };
        Self { least_gap, step, may_poll: !program.is_game, ..Self::default() }
    }

    /// A game that looks at the mouse once a frame takes a quick click for one on the next target. Between
    /// safe cells that only loses the click, but between a safe cell and a mine it loses the game.
    pub fn gap_between_buttons(&self) -> Duration {
        if self.may_poll { FRAME } else { Duration::ZERO }
    }

    pub fn gap(&self) -> Duration {
        STEPS[self.step].max(self.least_gap)
    }

    /// A click that is sent again is held longer, in case the game polls the mouse.
    pub fn hold(&self, tries: u8) -> Duration {
        STEPS[if tries > 0 { self.step.max(A_FRAME) } else { self.step }]
    }

    pub fn slow_right_down(&mut self) {
        self.step = STEPS.len() - 1;
    }

    pub fn note(&mut self, sent_at: Duration, lost: bool, now: Duration) {
        if sent_at < self.since {
            return;
        }
        self.lost = (self.lost << 1 | u16::from(lost)) & LAST_TEN;
        if self.lost.count_ones() >= TOO_MANY_LOST {
            (self.step, self.lost, self.since) = ((self.step + 1).min(STEPS.len() - 1), 0, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap_after(lost: impl Iterator<Item = bool>) -> Duration {
        let mut pace = Pace::default();
        for (index, lost) in (0..).zip(lost) {
            pace.note(Duration::from_secs(index), lost, Duration::from_secs(index));
        }
        pace.gap()
    }

    #[test]
    fn slows_for_a_game_that_loses_many_clicks_but_not_for_the_odd_one() {
        assert_eq!(gap_after((0..200).map(|click| click % 10 == 0)), Duration::ZERO);
        assert_eq!(gap_after((0..8).map(|click| click % 2 == 0)), STEPS[1]);
    }
}

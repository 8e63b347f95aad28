//! What a player is given: the board, and what is known of the game's tempo.

use std::fmt;

use super::{Board, Chain, Side};
use crate::grid::Pos;
use crate::play::State;

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub board: Board,
    pub state: State,
    /// The keyboard cursor, where the game shows one.
    pub cursor: Option<Pos>,
    /// Whether bombs are reached by moving the cursor, at one key a cell.
    pub by_keys: bool,
    /// The side that the game announces for its next fire.
    pub next_fire: Option<Side>,
    /// The rule that the game has shown by now. A planner that was made for the other starts afresh.
    pub chain: Option<Chain>,
    /// `None` when every turn is made before the fire falls further.
    pub pace: Option<Pace>,
}

impl From<Board> for Position {
    fn from(board: Board) -> Self {
        let state = if board.is_lost() { State::Lost } else { State::Playing };
        Self { board, state, cursor: None, by_keys: false, next_fire: None, chain: None, pace: None }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)
    }
}

/// When things will happen. Time is counted in inputs: clicks or keys that the game takes meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pace {
    /// The row that this fire, or else the next, tests first.
    pub next_row: usize,
    pub until_next_row: f64,
    pub per_row: f64,
    pub rises: Option<Rises>,
    /// The inputs that one decision may use, in a game that goes by steps.
    pub allowance: Option<usize>,
    pub clearing: Clearing,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rises {
    pub until_next: f64,
    pub every: f64,
    /// How much earlier or later than foretold a rise may come.
    #[serde(default)]
    pub leeway: f64,
}

/// When a game takes away the bombs of a chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clearing {
    #[default]
    AtOnce,
    /// They stay in place until the fire lands, and longer unless a chain is burning just then.
    OnLanding,
}

/// A game that goes by steps. In each: the inputs, the fire falls a row, and perhaps the rows rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub inputs: usize,
    /// The rows rise in the steps that this divides; never, if it is 0.
    pub rise_every: usize,
}

impl Steps {
    pub fn rises_in(self, step: usize) -> bool {
        self.rise_every > 0 && step.is_multiple_of(self.rise_every)
    }

    /// `board` as it stands before `step`, which counts from 1.
    pub fn position(self, board: Board, step: usize) -> Position {
        // With no input at all the events still need an order; the allowance keeps the moves empty.
        let per_row = self.inputs.clamp(1, u16::MAX.into()) as f64;
        let rises = (self.rise_every > 0).then(|| Rises {
            until_next: per_row * (self.rise_every - step.saturating_sub(1) % self.rise_every) as f64,
            every: per_row * self.rise_every as f64,
            leeway: 0.0,
        });
        let pace = Pace {
            next_row: board.fire.map_or(0, |fire| fire.row + 1),
            until_next_row: per_row,
            per_row,
            rises,
            allowance: Some(self.inputs),
            clearing: Clearing::AtOnce,
        };
        Position { pace: Some(pace), ..board.into() }
    }
}

/// The keys that take the cursor from one cell to another.
pub(super) fn keys_between(from: Pos, to: Pos) -> usize {
    from.row.abs_diff(to.row) + from.col.abs_diff(to.col)
}

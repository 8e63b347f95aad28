//! What a run needs of either game's table, beyond looking and moving.

use std::time::Duration;

use super::window::{GameWindow, Spent};
use crate::pixels::{Lattice, Picture};
use crate::play::Table;
use crate::screen::{Halt, Result};

/// What one game has cost so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// From the first click until the game last drew an answer.
    pub time: Duration,
    /// Minesweeper: the parts of that time. The rest went on reading cells and choosing moves.
    pub spent: Spent,
    pub clicks: usize,
    pub guesses: usize,
    /// The risk of the last move that could lose the game.
    pub last_risk: f64,
}

pub trait LiveTable<'w>: Table<Error = Halt> {
    /// Comes before each game. If the last one is over it starts a new one, or has the person do so.
    fn begin(&mut self) -> Result<()>;

    /// The position if it can be seen clearly right now, while a person has the mouse. It sends
    /// nothing and hardly waits. The next [`Table::look`] then reads the screen afresh.
    fn glance(&mut self) -> Result<Option<Self::Position>>;

    /// The window as it was at the last look, and where its board lies.
    fn frame(&mut self) -> (&Picture, Lattice);

    fn window(&mut self) -> &mut GameWindow<'w>;

    fn tally(&self) -> Tally;
}

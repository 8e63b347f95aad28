//! What the person asks of the coach, and what the coach needs of each game.

use std::time::Duration;

use crate::games::Settings;
use crate::minesweeper::Review;
use crate::pixels::{Lattice, Picture, Point};
use crate::play::State;
use crate::screen::{Gesture, Key, Keystroke};
use crate::session::overlay::Overlay;
use crate::session::player::Show;
use crate::session::table::LiveTable;

/// No browser has a use for it.
pub const HINT_KEY: Gesture = Gesture::Press(Keystroke::plain(Key::Function(8)));

/// How much is shown without being asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Hints {
    /// Nothing until F8 asks, and then one more step each time
    #[default]
    Ask,
    /// The easiest move, or the next turn
    Next,
    /// Every safe cell and mine, or the whole plan
    All,
}

/// What the person asked of the coach, and who is told what it finds.
pub struct Coaching<'a> {
    pub settings: Settings,
    pub games: u32,
    pub hints: Hints,
    /// Show each cell's chance of a mine.
    pub risk: bool,
    /// Hears the whole decision on each position, whatever the person is shown.
    pub decision: Option<Show<'a>>,
    /// Hears the moves that the person is shown.
    pub shown: Option<Show<'a>>,
    pub review: &'a dyn Fn(&Review) -> anyhow::Result<()>,
    /// Whether a hint has been asked for in the terminal. It is asked only where the game's keys cannot be heard.
    pub is_asked_in_terminal: &'a dyn Fn() -> bool,
}

/// The game's window at one look.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub picture: &'a Picture,
    pub lattice: Lattice,
    pub pointer: Option<Point>,
    pub time: Duration,
}

/// One game's share of the coaching.
pub trait Adviser {
    type Position;
    type Table<'w>: LiveTable<'w, Position = Self::Position>;

    fn greeting(&self) -> &'static str;

    fn state(position: &Self::Position) -> State;

    /// Takes in a position of the game being followed. Gives new marks if they have changed.
    fn advise(&mut self, position: Self::Position, scene: Scene<'_>) -> anyhow::Result<Option<Overlay>>;

    fn hear(&mut self, gesture: Gesture, scene: Scene<'_>);

    /// The last position, if the game has ended although its board cannot be seen clearly.
    fn hidden_ending(&mut self, _table: &Self::Table<'_>) -> anyhow::Result<Option<Self::Position>> {
        Ok(None)
    }

    /// The game has ended, or is no longer followed.
    fn sum_up(&mut self) -> anyhow::Result<()> {
        Ok(())
    }
}

//! The options that several commands share. A command flattens in the groups that it has a use for.

use std::str::FromStr;

use anyhow::Result;
use clap::ValueEnum;

use super::exit::Usage;
use super::output;
pub use crate::games::Game;
use crate::games::Settings;
use crate::minesweeper::{Effort, FirstClick, Level, Options, Total};
use crate::pixels::Lattice;
use crate::vision::Skins;

/// All that bears on reading a board and deciding on it.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct GameOptions {
    #[command(flatten)]
    pub look: LookOptions,
    /// The mine total [default: from the game's counter, else assumed from the board's size]
    #[arg(long, value_name = "N", help_heading = "Minesweeper")]
    pub mines: Option<usize>,
    #[command(flatten)]
    pub solver: SolverOptions,
    /// Which bombs a blast lights [default: told from the game; inward for text]
    #[arg(long, value_name = "RULE", help_heading = "BombLink")]
    pub chain: Option<ChainArg>,
}

impl GameOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            mines: self.mines,
            solver: self.solver.options(),
            chain: self.chain.map(Into::into),
            terse: false,
        }
    }
}

/// What to look for in a picture.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct LookOptions {
    /// Which game it is [default: detected]
    #[arg(long)]
    pub game: Option<Game>,
    /// Read with this skin, given by name or as its folder
    #[arg(long, value_name = "NAME|DIR")]
    pub skin: Option<String>,
    /// Where a Minesweeper board's cells are, in pixels, when its grid is not found
    #[arg(long, value_name = "X,Y,W,H,COLSxROWS", allow_hyphen_values = true)]
    pub grid: Option<Lattice>,
}

impl LookOptions {
    /// Loads the skins, and warns of those in the user's folder that are broken.
    pub fn skins(&self) -> Result<Skins> {
        let skins = Skins::discover(self.skin.as_deref())?;
        skins.warnings().iter().for_each(output::warning);
        Ok(skins)
    }
}

/// How Minesweeper is played.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct SolverOptions {
    /// What the game promises of the first click
    #[arg(long, value_name = "RULE", value_enum, default_value_t, help_heading = "Minesweeper")]
    pub first_click: FirstClick,
    /// How long to think before a guess
    #[arg(long, value_enum, default_value_t, help_heading = "Minesweeper")]
    pub effort: Effort,
    /// Also flag the mines
    #[arg(long, help_heading = "Minesweeper")]
    pub flags: bool,
    /// Use flags and chords where they save clicks
    #[arg(long, help_heading = "Minesweeper")]
    pub fewest_clicks: bool,
}

impl SolverOptions {
    pub fn options(self) -> Options {
        let Self { first_click, effort, flags, fewest_clicks } = self;
        Options { first_click, effort, flags, fewest_clicks }
    }
}

/// The Minesweeper board to deal.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct BoardOptions {
    /// A standard board
    #[arg(long, value_enum, conflicts_with = "size")]
    level: Option<Level>,
    /// Any other board, in columns and rows
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The mine total [default: the usual one for the board]
    #[arg(long, value_name = "N")]
    pub mines: Option<usize>,
}

impl BoardOptions {
    /// The width, the height and the mine total.
    pub fn resolve(
        self,
        default: Level,
        longest_side: usize,
        rule: FirstClick,
    ) -> Result<(usize, usize, usize), Usage> {
        let (width, height) =
            self.size.map_or(self.level.unwrap_or(default).size(), |size| (size.width, size.height));
        if width.max(height) > longest_side {
            return Err(Usage(format!(
                "--size {width}x{height} is too large: a side has at most {longest_side} cells"
            )));
        }
        let (free, why) = match rule {
            FirstClick::Zero => (width.min(3) * height.min(3), " when the first click is a zero"),
            FirstClick::Any | FirstClick::Safe => (1, ""),
        };
        let most = width * height - free;
        let mines = self.mines.unwrap_or(Total::assumed(width, height).count().min(most));
        if mines > most {
            return Err(Usage(format!(
                "too many mines: a {width}x{height} board holds at most {most}{why}; lower --mines or raise --size"
            )));
        }
        Ok((width, height, mines))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ChainArg {
    /// A bomb is lit through its own fuse
    Inward,
    /// A bomb lights those that its fuses point at
    Outward,
}

impl From<ChainArg> for crate::bomblink::Chain {
    fn from(arg: ChainArg) -> Self {
        match arg {
            ChainArg::Inward => Self::Inward,
            ChainArg::Outward => Self::Outward,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum InputArg {
    /// Click on the bombs
    Mouse,
    /// Move a cursor with the arrow keys, and turn with Space
    Keys,
}

/// A board's size, typed as `30x16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.trim().parse().ok().filter(|&cells| cells > 0);
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or("give the columns and the rows, as in 30x16")
    }
}

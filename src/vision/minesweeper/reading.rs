//! The result of reading a picture.

use super::counter::Counter;
use super::misread::Misread;
use crate::grid::Pos;
use crate::minesweeper::{Board, Edge, OpenEdges, Tile, Total, admits_layout};
use crate::pixels::Lattice;
use crate::vision::lattice::GridLines;

/// A board, and where in the picture it lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// For a tilted board, the upright grid that comes nearest.
    pub lattice: Lattice,
    /// The cells' exact borders, which may be a few pixels off the even `lattice`. For a tilted board they
    /// are those in the straightened picture.
    pub grid_lines: GridLines,
    /// Whole cells only. Those that could not be read are [`Tile::Unread`].
    pub board: Board,
    /// The sides beyond which the board may go on.
    pub open_edges: OpenEdges,
    /// It does go on beyond some side, and does not merely reach the picture's border.
    pub cut_off: bool,
    /// The board is tilted or seen in perspective, so that `lattice` is no guide to where to click.
    pub tilted: bool,
    /// A mine is seen to have gone off, so the game is lost even if every safe cell is open.
    pub exploded: bool,
    /// What the game's mine counter shows, unless there is none or it is in doubt.
    pub counter: Option<Counter>,
    /// The skin whose pictures the cells matched.
    pub skin: Option<String>,
    /// Every cell is hidden, so nothing on the grid itself shows that it is a Minesweeper.
    pub featureless: bool,
}

impl Reading {
    /// The number of mines on the board. A count of the mines left gives it only if every flag is seen.
    pub fn total(&self) -> Total {
        let sees_all = !self.cut_off && self.unread().is_empty();
        let counter = self.counter.filter(|counter| sees_all || matches!(counter, Counter::Total(_)));
        // A window may end where its board does. A crop that hides flags seldom leaves a round total.
        let is_window = self.open_edges.is_empty()
            || [Edge::Left, Edge::Right].iter().all(|&side| self.open_edges.contains(side));
        let is_believed =
            |total: &usize| is_window || total.is_multiple_of(5) || counter == Some(Counter::Total(*total));
        let known = counter.and_then(|counter| counter.total(&self.board)).filter(is_believed);
        known.map_or_else(|| Total::assumed(self.board.width(), self.board.height()), Total::Known)
    }

    pub fn unread(&self) -> Vec<Pos> {
        self.board.positions().filter(|&pos| self.board[pos] == Tile::Unread).collect()
    }

    /// Why this is only part of a board, if it is.
    pub fn shortfall(&self) -> Option<Misread> {
        let (lattice, cells) = (self.lattice, self.unread());
        if self.cut_off {
            return Some(Misread::CutOff { lattice, edges: self.open_edges });
        }
        (!cells.is_empty()).then_some(Misread::Doubtful { lattice, cells })
    }

    /// The board as one to click on: upright, and ending where the picture's border does. It is cut off if
    /// its numbers need mines beyond that.
    pub fn in_window(self) -> Result<Self, Misread> {
        let goes_on = !self.open_edges.is_empty() && admits_layout(&self.board).is_err();
        if self.tilted {
            Err(Misread::NoBoard)
        } else if self.cut_off || goes_on {
            Err(Misread::CutOff { lattice: self.lattice, edges: self.open_edges })
        } else {
            Ok(Self { open_edges: OpenEdges::NONE, ..self })
        }
    }

    /// Refuses a reading that is cut off or has unread cells.
    pub fn whole(self) -> Result<Self, Misread> {
        self.shortfall().map_or(Ok(self), Err)
    }
}

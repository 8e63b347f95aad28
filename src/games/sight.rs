//! Finds whichever game a picture shows.

use super::{Board, Game};
use crate::bomblink::Chain;
use crate::pixels::{Lattice, Picture};
use crate::vision::{SkinGame, Skins, bomblink, minesweeper};

pub enum Sight {
    Minesweeper(minesweeper::Reading),
    Bomblink(bomblink::Reading),
}

/// Why a picture gave no board.
#[derive(Debug, thiserror::Error)]
pub enum Unseen {
    #[error(
        "no Minesweeper or BombLink board in the picture: its cells need 10 pixels or more, and Minesweeper \
         3 by 3 of them; if such a board is there, say where with --grid X,Y,W,H,COLSxROWS"
    )]
    Neither,
    #[error(transparent)]
    Minesweeper(#[from] minesweeper::Misread),
    #[error(transparent)]
    Bomblink(#[from] bomblink::Misread),
}

impl Unseen {
    /// False when there is a board, but one that cannot be trusted.
    pub fn is_no_board(&self) -> bool {
        matches!(
            self,
            Self::Neither
                | Self::Minesweeper(minesweeper::Misread::NoBoard)
                | Self::Bomblink(bomblink::Misread::NoField)
        )
    }
}

/// A whole board. Without `game`, the picture tells which it is.
pub fn look(picture: &Picture, skins: &Skins, game: Option<Game>) -> Result<Sight, Unseen> {
    look_partial(picture, skins, game, None)?.whole()
}

/// A Minesweeper board may be cut off or have unread cells. `grid` says where its cells are.
pub fn look_partial(
    picture: &Picture,
    skins: &Skins,
    game: Option<Game>,
    grid: Option<Lattice>,
) -> Result<Sight, Unseen> {
    let as_minesweeper = || Ok(Sight::Minesweeper(minesweeper::read_partial(picture, skins, grid)?));
    let as_bomblink = || Ok(Sight::Bomblink(bomblink::read(picture, skins)?));
    match game.or(grid.map(|_| Game::Minesweeper)).or_else(|| game_of_chosen_skin(skins)) {
        Some(Game::Minesweeper) => as_minesweeper(),
        Some(Game::Bomblink) => as_bomblink(),
        // BombLink first: a field of bombs could pass for a Minesweeper board full of mines.
        None => as_bomblink()
            .or_else(|unseen: Unseen| if unseen.is_no_board() { as_minesweeper() } else { Err(unseen) })
            .map_err(|unseen| if unseen.is_no_board() { Unseen::Neither } else { unseen }),
    }
}

fn game_of_chosen_skin(skins: &Skins) -> Option<Game> {
    let has = |game| skins.is_chosen() && skins.of(game).next().is_some();
    match (has(SkinGame::Minesweeper), has(SkinGame::BombLink)) {
        (true, false) => Some(Game::Minesweeper),
        (false, true) => Some(Game::Bomblink),
        _ => None,
    }
}

impl Sight {
    /// Refuses a board that is cut off or has unread cells.
    pub fn whole(self) -> Result<Self, Unseen> {
        match self {
            Self::Minesweeper(reading) => Ok(Self::Minesweeper(reading.whole()?)),
            sight => Ok(sight),
        }
    }

    pub fn lattice(&self) -> Lattice {
        match self {
            Self::Minesweeper(reading) => reading.lattice,
            Self::Bomblink(reading) => reading.lattice,
        }
    }

    pub fn board(&self) -> Board {
        match self {
            Self::Minesweeper(reading) => Board::Minesweeper {
                cells: reading.board.clone(),
                total: reading.total(),
                open_edges: reading.open_edges,
                exploded: reading.exploded,
            },
            Self::Bomblink(reading) => {
                let chain = reading.habits.chain.unwrap_or(Chain::suggested_by(&reading.board));
                Board::Bomblink { position: reading.position(), chain: Some(chain) }
            }
        }
    }
}

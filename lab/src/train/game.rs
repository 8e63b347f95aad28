//! Small boards at any point of a game, as the many clones show them.

use defuse::internals::grid::{Grid, Pos};
use defuse::internals::minesweeper::{Board, Tile};

use crate::generator::dice::Dice;

pub struct Game {
    pub board: Board,
    pub exploded: Option<Pos>,
    /// The numbers that some games draw differently: those that have their flags, or that a loss uncovered.
    pub muted: Grid<bool>,
}

/// `cols` by `rows` cells, which are at times a crop of a larger board.
/// With `may_stray`, flags may stand far from any number.
pub fn roll(dice: &mut Dice, cols: usize, rows: usize, may_stray: bool) -> Game {
    let is_crop = dice.chance(0.25) || cols.min(rows) < 5;
    let [left, top, right, bottom] = [(); 4].map(|()| if is_crop { dice.int(0..=3) } else { 0 });
    let Game { board, exploded, muted } = whole(dice, cols + left + right, rows + top + bottom, may_stray);
    Game {
        board: Grid::from_fn(cols, rows, |pos| board[Pos::new(pos.row + top, pos.col + left)]),
        muted: Grid::from_fn(cols, rows, |pos| muted[Pos::new(pos.row + top, pos.col + left)]),
        exploded: exploded
            .and_then(|pos| Some(Pos::new(pos.row.checked_sub(top)?, pos.col.checked_sub(left)?))),
    }
}

fn whole(dice: &mut Dice, cols: usize, rows: usize, may_stray: bool) -> Game {
    let density = if dice.chance(0.14) { dice.between(0.24, 0.48) } else { dice.between(0.07, 0.23) };
    let mut mines = Grid::from_fn(cols, rows, |_| dice.chance(density));
    // Large numbers would be too rare to learn.
    let crowded = dice.chance(0.3).then(|| Pos::new(dice.int(1..=rows - 2), dice.int(1..=cols - 2)));
    if let Some(pos) = crowded {
        let share = dice.between(0.6, 1.1);
        mines[pos] = false;
        mines.neighbours(pos).for_each(|next| mines[next] = dice.chance(share));
    }
    let numbers =
        Grid::from_fn(cols, rows, |pos| mines.neighbours(pos).filter(|&next| mines[next]).count() as u8);
    let mut board = Grid::filled(cols, rows, Tile::Hidden);
    let share = match dice.int(0..=19) {
        0..=1 => 0.0,
        2..=3 => 0.001,
        4..=5 => 1.0,
        _ => dice.between(0.05, 0.95),
    };
    let mut closed: Vec<Pos> = mines.positions().filter(|&pos| !mines[pos]).collect();
    let (left_closed, floods) = ((1.0 - share) * closed.len() as f32, dice.chance(0.985));
    while closed.len() as f32 > left_closed {
        let tries = (0..8).map(|_| *dice.pick(&closed));
        let start = tries.max_by_key(|&pos| touches_number(&board, pos) || numbers[pos] == 0 && share > 0.01);
        let mut front: Vec<Pos> = start.into_iter().collect();
        while let Some(pos) = front.pop() {
            if std::mem::replace(&mut board[pos], Tile::Open(numbers[pos])) == Tile::Hidden
                && numbers[pos] == 0
                && floods
            {
                front.extend(board.neighbours(pos));
            }
        }
        closed.retain(|&pos| board[pos] == Tile::Hidden);
    }
    crowded
        .filter(|&pos| share > 0.01 && numbers[pos] > 0)
        .into_iter()
        .for_each(|pos| board[pos] = Tile::Open(numbers[pos]));
    let (right, wrong) =
        (*dice.pick(&[0.0, 0.0, 0.08, 0.15, 0.5, 0.8, 1.0]), *dice.pick(&[0.0, 0.0, 0.0, 0.06]));
    let (queried, astray) = (
        *dice.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.05, 0.2]),
        if may_stray && dice.chance(if share == 0.0 { 0.25 } else { 0.1 }) {
            dice.between(0.0, 1.0).powi(2)
        } else if may_stray && dice.chance(0.15) {
            0.1
        } else {
            0.0
        },
    );
    let in_rows = share == 0.0 && dice.chance(0.6);
    for pos in board.positions() {
        let astray =
            if in_rows { f32::from((pos.row as f32 + 0.5) / (rows as f32) < astray.sqrt()) } else { astray };
        let is_frontier = touches_number(&board, pos);
        if board[pos] != Tile::Hidden {
            continue;
        } else if is_frontier && dice.chance(if mines[pos] { right } else { wrong })
            || dice.chance(astray * if mines[pos] || share == 0.0 { 1.0 } else { 0.1 })
        {
            board[pos] = Tile::Flag;
        } else if dice.chance(queried * if is_frontier { 1.0 } else { 0.1 }) {
            board[pos] = Tile::Question;
        }
    }
    let is_over = dice.chance(if share > 0.0 { 0.25 } else { 0.1 });
    let before = board.clone();
    let exploded = is_over.then(|| end(dice, &mut board, &mines, &numbers)).flatten();
    let has_its_flags =
        |pos: Pos| board.neighbours(pos).all(|next| !mines[next] || board[next] == Tile::Flag);
    let is_muted = |pos: Pos| if is_over { before[pos] == Tile::Hidden } else { has_its_flags(pos) };
    let least = u8::from(!is_over);
    let muted = Grid::from_fn(cols, rows, |pos| {
        matches!(board[pos], Tile::Open(count) if count >= least) && is_muted(pos)
    });
    Game { board, exploded: exploded.filter(|_| share < 1.0), muted }
}

/// Shows the mines, and returns the one that went off.
fn end(dice: &mut Dice, board: &mut Board, mines: &Grid<bool>, numbers: &Grid<u8>) -> Option<Pos> {
    let unflagged: Vec<Pos> =
        board.positions().filter(|&pos| mines[pos] && board[pos] == Tile::Hidden).collect();
    let exploded = (!unflagged.is_empty()).then(|| *dice.pick(&unflagged));
    let (shows_one, shows_all, keeps_flags, crosses) =
        (dice.chance(0.3), dice.chance(0.25), dice.chance(0.7), dice.chance(0.7));
    for pos in board.positions().filter(|&pos| !shows_one || exploded == Some(pos)) {
        board[pos] = match (board[pos], mines[pos]) {
            (Tile::Flag, true) if keeps_flags => Tile::Flag,
            (_, true) => Tile::Mine,
            (Tile::Flag, false) if crosses => Tile::WrongFlag,
            (_, false) if shows_all => Tile::Open(numbers[pos]),
            (tile, false) => tile,
        };
    }
    exploded
}

fn touches_number(board: &Board, pos: Pos) -> bool {
    board.neighbours(pos).any(|next| matches!(board[next], Tile::Open(1..)))
}

//! The rules, written plainly. The planner's fast copy is tested against them.

use super::{Board, Cell, Dir, Fire, Fuses};
use crate::grid::Pos;

/// Which bombs a blast lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Chain {
    /// Those whose own fuse points at it.
    #[default]
    Inward,
    /// Those that its fuses point at.
    Outward,
}

impl Chain {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Inward => "inward",
            Self::Outward => "outward",
        }
    }

    /// Whether a blast of `from` lights `to`, which lies toward `dir`.
    fn spreads(self, from: Fuses, dir: Dir, to: Fuses) -> bool {
        match self {
            Self::Inward => to.has(dir.opposite()),
            Self::Outward => from.has(dir),
        }
    }
}

/// The bombs of one chain, in the order that they light.
pub type Blast = Vec<Pos>;

impl Board {
    /// Turns a bomb a quarter clockwise. Anything but a bomb in the field ignores it.
    pub fn rotate(&mut self, pos: Pos) {
        if let Some(fuses) = self.bomb(pos) {
            self.cells[pos] = Some(fuses.turned(1));
        }
    }

    /// The bombs that go off when the one at `root` is lit.
    pub fn chain_from(&self, root: Pos, chain: Chain) -> Blast {
        self.flood(root, |from, dir, to| chain.spreads(from, dir, to))
    }

    /// The bombs that are joined to `root` by any touch, whatever their fuses.
    pub(super) fn cluster(&self, root: Pos) -> Vec<Pos> {
        self.flood(root, |_, _, to| to != Fuses::NONE)
    }

    fn flood(&self, root: Pos, spreads: impl Fn(Fuses, Dir, Fuses) -> bool) -> Vec<Pos> {
        let mut seen = self.cells.map(|_| false);
        seen[root] = true;
        let mut reached = vec![root];
        let mut next = 0;
        while let Some(&pos) = reached.get(next) {
            let from = self.bomb(pos).unwrap_or_default();
            for (dir, other, to) in self.neighbours(pos) {
                if !seen[other] && spreads(from, dir, to) {
                    seen[other] = true;
                    reached.push(other);
                }
            }
            next += 1;
        }
        reached
    }

    /// Lowers the fire by a row and sets off what it lights there. Below the field it goes out.
    pub fn lower_fire(&mut self, chain: Chain) -> Blast {
        self.fire =
            self.fire.map(|fire| Fire { row: fire.row + 1, ..fire }).filter(|f| f.row <= self.height());
        let Some(fire) = self.fire else { return Blast::new() };
        let root = Pos::new(fire.row, self.edge(fire.side));
        if !self.bomb(root).is_some_and(|fuses| fuses.has(fire.side.dir())) {
            return Blast::new();
        }
        let blast = self.chain_from(root, chain);
        blast.iter().for_each(|&pos| self.cells[pos] = None);
        self.settle();
        blast
    }

    /// Drops each column's bombs to the floor, in their order.
    fn settle(&mut self) {
        for col in 0..self.width() {
            let mut floor = self.height();
            for row in (1..=self.height()).rev() {
                if let Some(fuses) = self.cells[Pos::new(row, col)].take() {
                    self.cells[Pos::new(floor, col)] = Some(fuses);
                    floor -= 1;
                }
            }
        }
    }

    /// Lifts every row by one, the preview into the field. `preview` fills each cell of the new one.
    pub fn rise(&mut self, mut preview: impl FnMut() -> Cell) {
        for pos in self.cells.positions() {
            let below = self.cells.get(Pos::new(pos.row + 1, pos.col)).copied();
            self.cells[pos] = below.unwrap_or_else(&mut preview);
        }
    }

    /// How many bombs the fire sets off on the rest of its way down, if nothing else happens.
    pub fn burn_out(&mut self, chain: Chain) -> usize {
        let mut cleared = 0;
        while self.fire.is_some() {
            cleared += self.lower_fire(chain).len();
        }
        cleared
    }
}

#[cfg(test)]
mod tests {
    use super::super::text::sketch;
    use super::*;

    #[test]
    fn the_row_that_the_fire_is_in_is_spent() {
        assert_eq!(sketch("1|<|0").burn_out(Chain::Inward), 0);
        assert_eq!(sketch("1|0|0 0|<|0").burn_out(Chain::Inward), 1);
    }

    #[test]
    fn the_two_chain_rules_follow_fuses_opposite_ways() {
        let size = |rows, chain| sketch(rows).burn_out(chain);
        assert_eq!([Chain::Inward, Chain::Outward].map(|c| size("1|000|0 0|<<<|0", c)), [3, 1]);
        assert_eq!([Chain::Inward, Chain::Outward].map(|c| size("1|000|0 0|─>^|0", c)), [1, 3]);
    }

    #[test]
    fn the_fire_goes_on_to_light_bombs_that_have_fallen() {
        let mut board = sketch("1|<0|0 0|>v|0 0|<<|0 0|>^|0");
        board.cells[Pos::new(4, 0)] = Some(Fuses::one(Dir::Left));
        board.lower_fire(Chain::Inward);
        assert_eq!(board.lower_fire(Chain::Inward).len(), 5);
        assert_eq!(board, sketch("0|00|0 0|00|0 1|<0|0 0|<0|0"));
        assert_eq!(board.burn_out(Chain::Inward), 1);
    }

    #[test]
    fn an_empty_cell_and_the_preview_ignore_a_turn() {
        let mut board = sketch("0|0^|0");
        board.cells[Pos::new(2, 0)] = Some(Fuses::one(Dir::Up));
        let before = board.clone();
        [Pos::new(1, 0), Pos::new(2, 0), Pos::new(9, 9)].into_iter().for_each(|pos| board.rotate(pos));
        assert_eq!(board, before);
    }

    #[test]
    fn a_rise_brings_in_the_preview_and_can_end_the_game() {
        let mut board = sketch("0|00|0 0|^0|0");
        board.rise(|| Some(Fuses::one(Dir::Left)));
        assert!(!board.is_lost());
        board.rise(|| None);
        assert!(board.is_lost());
        assert_eq!(board.bombs().map(|(_, fuses)| fuses.sign()).collect::<String>(), "←←");
    }
}

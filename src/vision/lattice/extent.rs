//! How far a board reaches: it grows from its clearest cells a line at a time, for as long as the next
//! line looks like more of the same.

use std::rc::Rc;

use super::edges::Axis;
use super::plane::{Block, Cell, Fill, Plane, SAME_COLOUR, Sample};
use crate::pixels::colour::Colour;
use crate::vision::glyph::Symbol;

/// Boards are sought up to this many cells a side.
const MAX_SIDE: usize = 200;
/// The share of a line that must look like cells.
const MOSTLY: f32 = 0.75;
/// Cells this close show the same thing.
pub const TWIN: f32 = 3.0;
/// How many different cells are kept to compare new ones with.
const MAX_MODELS: usize = 48;

/// One of a block's four sides: its axis, and whether it is the far one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub axis: Axis,
    pub far: bool,
}

impl Side {
    pub const ALL: [Self; 4] = [
        Self { axis: Axis::X, far: false },
        Self { axis: Axis::X, far: true },
        Self { axis: Axis::Y, far: false },
        Self { axis: Axis::Y, far: true },
    ];

    /// The index of the line `steps` beyond this side; 0 is the block's own last line.
    pub fn line(self, block: &Block, steps: i32) -> i32 {
        let range = &block[self.axis as usize];
        if self.far { range.end - 1 + steps } else { range.start - steps }
    }

    pub fn cells(self, block: &Block, steps: i32) -> impl Iterator<Item = Cell> + use<> {
        let line = self.line(block, steps);
        block[self.axis.other() as usize].clone().map(move |other| self.axis.order(line, other))
    }

    /// The place, in cells, that lies `depth` cells outside this side.
    pub fn depth(self, block: &Block, depth: f32) -> f32 {
        let range = &block[self.axis as usize];
        if self.far { range.end as f32 + depth } else { range.start as f32 - depth }
    }

    pub fn push(self, block: &mut Block, lines: i32) {
        let range = &mut block[self.axis as usize];
        if self.far { range.end += lines } else { range.start -= lines }
    }
}

/// What a line of cells beyond the block looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    /// Cells of the board, with this share of them clearly so.
    Cells(f32),
    /// Nothing but the colour of empty cells: an open stretch with no grid lines, or the page behind.
    Blank,
    /// Mostly that colour too, with something on it that may or may not be symbols.
    Unclear,
    Foreign,
}

pub struct Growth<'a, 'b> {
    pub plane: &'a mut Plane<'b>,
    pub block: Block,
}

impl Growth<'_, '_> {
    /// The three by three cells of `region` that look most like a board, if any do, and how many of them do.
    pub fn seed(plane: &mut Plane, region: &Block) -> Option<(usize, Block)> {
        const TRIES: usize = 5;
        let starts = |axis: Axis| {
            let range = &region[axis as usize];
            let room = range.len().saturating_sub(3);
            let mut starts: Vec<i32> =
                [0, 1, 2, 3, 4].map(|i| range.start + (room * i / (TRIES - 1)) as i32).into();
            starts.sort_by_key(|start| {
                start.abs_diff(range.start + room as i32 / 2) * 2
                    + u32::from(*start < range.start + room as i32 / 2)
            });
            starts.dedup();
            starts.retain(|&start| plane.shows(axis, start) && plane.shows(axis, start + 2));
            starts
        };
        let (lefts, tops) = (starts(Axis::X), starts(Axis::Y));
        let mut best: Option<(usize, Block)> = None;
        for (top, left) in tops.iter().flat_map(|&top| lefts.iter().map(move |&left| (top, left))) {
            let block = [left..left + 3, top..top + 3];
            let clear = cells_of(&block).filter(|&cell| stands_out(plane, cell)).count();
            if clear > best.as_ref().map_or(2, |best| best.0) {
                best = Some((clear, block));
            }
            if clear >= 8 {
                break;
            }
        }
        best
    }

    /// The clearest line joins first, so that the doubtful ones are judged at their full length.
    pub fn grow(&mut self) {
        while self.block.iter().all(|range| range.len() <= MAX_SIDE) {
            if !(self.add_seamed_lines()
                || self.add_best_line()
                || self.cross_blank_lines()
                || self.add_merged_lines())
            {
                return;
            }
        }
    }

    /// The quick and usual case: lines in which every cell has a seam on every side.
    fn add_seamed_lines(&mut self) -> bool {
        let before = self.block.clone();
        for side in Side::ALL {
            if self.plane.shows(side.axis, side.line(&self.block, 1))
                && side.cells(&self.block, 1).all(|cell| self.plane.is_boxed_all_round(cell))
            {
                side.push(&mut self.block, 1);
            }
        }
        self.block != before
    }

    fn add_best_line(&mut self) -> bool {
        let shares = Side::ALL.into_iter().filter_map(|side| match self.judge(side, 1) {
            Line::Cells(share) => Some((share, side)),
            _ => None,
        });
        let best = shares.max_by(|a, b| a.0.total_cmp(&b.0));
        best.inspect(|(_, side)| side.push(&mut self.block, 1)).is_some()
    }

    fn cross_blank_lines(&mut self) -> bool {
        Side::ALL.into_iter().any(|side| {
            let beyond = self.blank_lines(side) + 1;
            let more = beyond > 1 && matches!(self.judge(side, beyond), Line::Cells(share) if share > 0.9)
                // Only numbers lie next to empty cells, and never one alone.
                && side.cells(&self.block, beyond).filter(|&cell| self.plane.holds_digit(cell)).count() >= 2;
            if more {
                side.push(&mut self.block, beyond);
            }
            more
        })
    }

    /// Hidden cells may merge into one shape. Numbers lie in it, and it ends where a line of cells does.
    fn add_merged_lines(&mut self) -> bool {
        let Some(colour) = self.merged_colour() else { return false };
        Side::ALL.into_iter().any(|side| {
            let (plane, block) = (&mut *self.plane, &self.block);
            let reaches = |plane: &Plane, depth: f32| {
                let along = block[side.axis.other() as usize].clone().map(|line| line as f32 + 0.3);
                let colours =
                    along.map(|along| plane.colour(side.axis.order(side.depth(block, depth), along)));
                colours.clone().filter(|own| own.distance(colour) < SAME_COLOUR).count() as f32
                    / colours.len() as f32
            };
            let shows = |plane: &Plane, steps: i32| plane.shows(side.axis, side.line(block, steps));
            let is_merged = |&steps: &i32| {
                shows(plane, steps)
                    && [0.75, 0.25].iter().all(|back| reaches(plane, steps as f32 - back) > 0.8)
            };
            let merged = (1..MAX_SIDE as i32).take_while(is_merged).count() as i32;
            let ends_there = reaches(plane, merged as f32 + 0.2) < 0.2
                || plane.room(side.axis, side.depth(block, merged as f32)) < 0.1;
            let is_cell = |plane: &mut Plane, cell: Cell| {
                matches!(plane.sample(cell).fill, Fill::Plain(_)) || plane.holds_symbol(cell)
            };
            let has_numbers = shows(plane, 1)
                && side.cells(block, 1).all(|cell| is_cell(plane, cell))
                && side.cells(block, 1).any(|cell| plane.holds_digit(cell));
            let lines = if has_numbers { 1 } else { merged * i32::from(ends_there) };
            side.push(&mut self.block, lines);
            lines > 0
        })
    }

    /// The colour of plain cells that run into each other, and that digits are not drawn on.
    fn merged_colour(&mut self) -> Option<Colour> {
        let (plane, block) = (&mut *self.plane, &self.block);
        let mut colours = Vec::new();
        for (side, cell) in
            Side::ALL.into_iter().flat_map(|side| side.cells(block, 0).map(move |cell| (side, cell)))
        {
            let next = side.axis.order(side.line(block, 1), cell[side.axis.other() as usize]);
            if let Fill::Plain(colour) = plane.sample(cell).fill
                && colours.iter().all(|old: &Colour| old.distance(colour) > SAME_COLOUR)
                && !plane.has_seam(if side.far { next } else { cell }, side.axis)
            {
                colours.push(colour);
            }
        }
        let cells = if colours.is_empty() { Vec::new() } else { self.some_cells(MAX_MODELS) };
        let digits: Vec<Cell> = cells.into_iter().filter(|&cell| self.plane.holds_digit(cell)).collect();
        let grounds: Vec<Colour> = digits.into_iter().map(|cell| self.plane.sample(cell).ground).collect();
        let under_digits = |colour: Colour| {
            grounds.iter().filter(|ground| ground.distance(colour) < 2.0 * SAME_COLOUR).count()
        };
        // A flag on a hidden cell can pass for a digit.
        colours.into_iter().find(|&colour| grounds.len() > 2 && 5 * under_digits(colour) < grounds.len())
    }

    pub fn blank_lines(&mut self, side: Side) -> i32 {
        (1..MAX_SIDE as i32).take_while(|&steps| self.judge(side, steps) == Line::Blank).count() as i32
    }

    /// Whether a whole line of `ground` lies beyond a side that is known to be the board's end,
    /// because an empty cell would not lie next to the covered ones there.
    pub fn has_open_margin(&mut self, side: Side, ground: Colour) -> bool {
        self.plane.shows(side.axis, side.line(&self.block, 1))
            && self.judge(side, 1) != Line::Blank
            && side.cells(&self.block, 1).all(|cell| {
                let sample = self.plane.sample(cell);
                matches!(sample.fill, Fill::Plain(_)) && sample.ground.distance(ground) < SAME_COLOUR
            })
    }

    /// Whether the open ground goes on past `side` for one line, which cannot be made out.
    pub fn runs_into_the_unknown(&mut self, side: Side) -> bool {
        self.judge(side, 1) == Line::Unclear && self.judge(side, 2) == Line::Foreign
    }

    /// Whether even the digits have seams all around, so that empty cells would too.
    pub fn is_lined(&mut self) -> bool {
        let (mut digits, mut boxed) = (0, 0);
        for cell in self.some_cells(MAX_MODELS) {
            if digits < 8
                && !matches!(self.plane.sample(cell).fill, Fill::Plain(_))
                && self.plane.holds_digit(cell)
            {
                digits += 1;
                boxed += usize::from(self.plane.is_boxed_all_round(cell));
            }
        }
        digits >= 4 && boxed == digits
    }

    pub fn is_distinct(&mut self) -> bool {
        let cells = self.some_cells(MAX_MODELS / 2);
        cells.iter().filter(|&&cell| stands_out(self.plane, cell)).count() as f32
            >= MOSTLY * cells.len() as f32
    }

    /// At most `count` of the block's cells, from all over it.
    fn some_cells(&self, count: usize) -> Vec<Cell> {
        let all: Vec<Cell> = cells_of(&self.block).collect();
        all.iter().copied().step_by(all.len().div_ceil(count) | 1).collect()
    }

    /// The colour of the blank line beyond `side`, if there is one.
    pub fn blank_colour(&mut self, side: Side) -> Option<Colour> {
        (self.judge(side, 1) == Line::Blank).then_some(())?;
        side.cells(&self.block, 1).find_map(|cell| match self.plane.sample(cell).fill {
            Fill::Plain(colour) => Some(colour),
            _ => None,
        })
    }

    pub fn judge(&mut self, side: Side, steps: i32) -> Line {
        if !self.plane.shows(side.axis, side.line(&self.block, steps)) {
            return Line::Foreign;
        }
        let cells: Vec<Cell> = side.cells(&self.block, steps).collect();
        let share = |count: usize| count as f32 / cells.len() as f32;
        let (mut clear, open): (Vec<Cell>, Vec<Cell>) =
            cells.iter().partition(|&&cell| self.plane.is_boxed(cell, side.axis.other()));
        let boxed = clear.len();
        if share(boxed) >= MOSTLY {
            return Line::Cells(share(boxed));
        }
        let (mut flat, mut plain, mut marked) = (0, 0, 0);
        for &cell in &open {
            let fill = self.plane.sample(cell).fill;
            if let Fill::Plain(colour) = fill {
                flat += 1;
                plain += usize::from(self.continues_open_ground(side, steps, cell, colour));
            } else if self.plane.holds_symbol(cell)
                || fill != Fill::Other && self.plane.holds_digit_within_rim(cell)
            {
                marked += usize::from(fill != Fill::Other);
                clear.push(cell);
            }
        }
        let twins = self.count_twins(&clear, &self.block.clone());
        let explained = share(clear.len() + plain);
        // A shadow leaves no cell flat and none a twin, but the digits are where they should be.
        let is_centred = |cell: &&Cell| {
            let symbol = self.plane.symbol(**cell);
            matches!(symbol, Some((Symbol::Digit(_), centre)) if centre.iter().all(|at| (at - 0.5).abs() < 0.12))
        };
        let digits = clear[boxed..].iter().filter(is_centred).count();
        // Nor does a sliver of the frame in each of them.
        let is_last = digits > 0 && explained >= 1.0 && share(boxed) >= 0.5;
        if explained >= MOSTLY && twins + marked > 0 || digits >= 3 && explained >= 0.5 || is_last {
            Line::Cells(explained)
        } else if twins >= 2 && share(twins) >= 0.1 {
            // Something covers the rest of the line. It still belongs, so that the reading is refused.
            Line::Cells(share(twins))
        } else if flat + 2 >= open.len() && share(plain) > 0.55 && clear.len() == boxed {
            // The two end cells may take in the corners of the frame.
            Line::Blank
        } else if share(plain) >= 0.4
            && open.iter().any(|&cell| matches!(self.plane.sample(cell).fill, Fill::Marked(_)))
        {
            Line::Unclear
        } else {
            Line::Foreign
        }
    }

    /// Whether a plain cell has the colour of the cell before it, with no line between the two.
    fn continues_open_ground(&mut self, side: Side, steps: i32, cell: Cell, colour: Colour) -> bool {
        const LINE: i32 = 20;
        let other = cell[side.axis.other() as usize];
        let inner = side.axis.order(side.line(&self.block, steps - 1), other);
        let is_same_ground = match self.plane.sample(inner).fill {
            Fill::Plain(ground) | Fill::Marked(ground) => ground.distance(colour) < 1.5 * SAME_COLOUR,
            Fill::Other => !self.plane.has_seam(inner, side.axis) && self.plane.holds_symbol(inner),
        };
        let border = side.depth(&self.block, (steps - 1) as f32);
        is_same_ground && self.plane.seam(side.axis, border, other as f32 + 0.1..other as f32 + 0.9) < LINE
    }

    /// How many of `cells` look just like some cell of `block`.
    pub fn count_twins(&mut self, cells: &[Cell], block: &Block) -> usize {
        if cells.is_empty() {
            return 0;
        }
        let all: Vec<Cell> = cells_of(block).collect();
        let models: Vec<Rc<Sample>> = all
            .iter()
            .step_by(all.len().div_ceil(MAX_MODELS) | 1)
            .map(|&cell| self.plane.sample(cell))
            .collect();
        let is_twin =
            |sample: Rc<Sample>| models.iter().any(|model| model.slack.distance(&sample.slack) < TWIN);
        cells.iter().filter(|&&cell| is_twin(self.plane.sample(cell))).count()
    }
}

/// Whether a cell has a symbol, or seams around it that are more than the noise within it.
fn stands_out(plane: &mut Plane, cell: Cell) -> bool {
    let is_framed = |plane: &mut Plane, axis: Axis| {
        let [line, across] = axis.order(cell[0] as f32, cell[1] as f32);
        let step = |plane: &Plane, at: f32| plane.seam(axis, line + at, across + 0.18..across + 0.82);
        plane.is_boxed(cell, axis) && step(plane, 0.0).max(step(plane, 1.0)) > 2 * step(plane, 0.5)
    };
    Axis::BOTH.into_iter().all(|axis| is_framed(plane, axis))
        || !matches!(plane.sample(cell).fill, Fill::Plain(_)) && plane.holds_symbol(cell)
}

pub fn cells_of([cols, rows]: &Block) -> impl Iterator<Item = Cell> + use<> {
    let cols = cols.clone();
    rows.clone().flat_map(move |row| cols.clone().map(move |col| [col, row]))
}

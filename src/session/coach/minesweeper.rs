//! Coaching Minesweeper: hints as far as they are asked for, and a review of every move.

use std::time::Duration;

use anyhow::Result;

use super::adviser::{Adviser, Coaching, HINT_KEY, Hints, Scene};
use crate::draw::marks::{self, Drawing, Kind, Mark};
use crate::games::Report;
use crate::grid::Pos;
use crate::minesweeper::{Board, Hint, Position, Review, Sighting, Solver, Tile, hints};
use crate::pixels::{Lattice, Point};
use crate::play::State;
use crate::screen::{Button, Gesture, Key, Keystroke};
use crate::session::minesweeper::MinesweeperTable;
use crate::session::overlay::Overlay;
use crate::session::window::Say;

/// No browser has a use for these keys.
const WHY_KEY: Gesture = Gesture::Press(Keystroke { shift: true, ..Keystroke::plain(Key::Function(8)) });
const RISK_KEY: Gesture = Gesture::Press(Keystroke::plain(Key::Function(9)));

/// The mine that went off differs from the others by at least so much in mean colour, summed over the channels.
const BLAST_CONTRAST: f32 = 30.0;

pub struct MinesweeperAdviser<'a> {
    coaching: &'a Coaching<'a>,
    say: Say,
    hears_keys: bool,
    solver: Solver,
    review: Review,
    risk: bool,
    /// How many hints were asked for since a cell was last opened.
    asked: usize,
    /// The person asked why, with the pointer on this cell or on none.
    why: Option<Option<Pos>>,
    /// A key has changed what is to be shown.
    is_stale: bool,
    last: Option<Position>,
    /// The last board and hint that the terminal was told of.
    told: Option<(Board, Hint)>,
    clicked_at: Duration,
    /// The game's end was made out some time after the click that caused it.
    has_ended_unseen: bool,
}

impl<'a> MinesweeperAdviser<'a> {
    pub fn new(coaching: &'a Coaching<'a>, say: Say, hears_keys: bool) -> Self {
        let (solver, review) = (Solver::new(coaching.settings.solver), Review::new(coaching.settings.solver));
        Self {
            coaching,
            say,
            hears_keys,
            solver,
            review,
            risk: coaching.risk,
            asked: 0,
            why: None,
            is_stale: false,
            last: None,
            told: None,
            clicked_at: Duration::ZERO,
            has_ended_unseen: false,
        }
    }

    /// The hint to show now, and whether a further one follows.
    fn hint(&mut self, position: &Position) -> Result<(Hint, bool)> {
        let board = position.board();
        if let Some(pointed) = self.why {
            let hint = match pointed.filter(|&pos| board.get(pos).is_some_and(|tile| tile.is_covered())) {
                Some(pos) => Hint::giving(board, self.solver.why(position, pos)?),
                None => Hint::saying("Point at a covered cell, and press Shift+F8 to hear about it."),
            };
            return Ok((hint, false));
        }
        let asked = if self.coaching.hints == Hints::Ask { self.asked } else { usize::MAX };
        if asked == 0 {
            return Ok((Hint::default(), false));
        }
        let mut ladder = hints(&mut self.solver, position)?;
        let has_more = asked < ladder.len();
        ladder.truncate(asked);
        Ok((ladder.pop().unwrap_or_default(), has_more))
    }

    fn overlay(&mut self, position: &Position, report: &Report) -> Result<Overlay> {
        let (hint, has_more) = self.hint(position)?;
        let mut drawing =
            Drawing { marks: marks::of_moves(hint.answer.as_slice()), area: hint.area, ..Drawing::default() };
        drawing.add(hint.numbers.iter().map(|&pos| Mark::new(Kind::Evidence, pos)));
        // A flag on a mine is right as it is, and a cross would hide it.
        let is_flagged_mine =
            |mark: &&mut Mark| mark.kind == Kind::Mine && position.board()[mark.pos] == Tile::Flag;
        drawing.marks.iter_mut().filter(is_flagged_mine).for_each(|mark| mark.kind = Kind::Evidence);
        let shows_all = self.coaching.hints == Hints::All && self.why.is_none();
        if shows_all || self.risk {
            let (board, proved) = (position.board(), self.solver.proved(position)?);
            let safe = |&pos: &Pos| {
                Mark::new(if board[pos] == Tile::Flag { Kind::WrongFlag } else { Kind::Safe }, pos)
            };
            drawing.add(proved.safe.iter().map(safe));
            drawing.add(report.details.unflagged_mines.iter().map(|&pos| Mark::new(Kind::Mine, pos)));
        }
        drawing.risks = report.details.risks.clone().filter(|_| self.risk);
        let is_news = self.told.replace((position.board().clone(), hint.clone())) != self.told;
        match (self.coaching.shown.filter(|_| is_news), hint.answer.clone()) {
            (Some(show), Some(_)) if shows_all => show(report)?,
            (Some(show), Some(answer)) => show(&Report { moves: vec![answer], ..report.clone() })?,
            (Some(_), None) if !hint.text.is_empty() => (self.say)(&hint.in_words()),
            _ => {}
        }
        Ok(Overlay::new(
            drawing,
            format!("{}{}", hint.text, if has_more && self.hears_keys { " F8 tells more." } else { "" }),
        ))
    }
}

impl Adviser for MinesweeperAdviser<'_> {
    type Position = Position;
    type Table<'w> = MinesweeperTable<'w>;

    fn greeting(&self) -> &'static str {
        match (self.coaching.hints, self.hears_keys) {
            (Hints::Ask, true) => {
                "Play on. In the game, F8 gives a hint, and more each time. Shift+F8 explains the cell under the \
                 pointer, and F9 shows the risks."
            }
            (Hints::Ask, false) => "Play on. Enter here gives a hint, and more each time.",
            (_, true) => {
                "Play on. Green is safe, orange a mine, and pink a wrong flag. In the game, Shift+F8 explains the \
                 cell under the pointer, and F9 shows the risks."
            }
            (_, false) => "Play on. Green is safe, orange a mine, and pink a wrong flag.",
        }
    }

    fn state(position: &Position) -> State {
        position.state()
    }

    fn advise(&mut self, position: Position, scene: Scene<'_>) -> Result<Option<Overlay>> {
        let is_new = self.last.as_ref() != Some(&position);
        let is_stale = std::mem::take(&mut self.is_stale);
        if !is_new && !is_stale {
            return Ok(None);
        }
        if is_new {
            let open = |at: &Position| {
                at.board().cells().iter().filter(|tile| matches!(tile, Tile::Open(_))).count()
            };
            if !is_stale {
                self.why = None;
            }
            if self.last.as_ref().is_some_and(|last| open(last) != open(&position)) {
                self.asked = usize::from(is_stale && self.asked > 0);
            }
            let pointer = scene.pointer.and_then(|point| cell_at(scene.lattice, point));
            let exploded = exploded(position.board(), scene);
            let time = if std::mem::take(&mut self.has_ended_unseen) { self.clicked_at } else { scene.time };
            self.review.see(Sighting { position: &position, time, pointer, exploded })?;
            self.last = Some(position.clone());
        }
        if position.state() != State::Playing {
            return Ok(None);
        }
        let decision = self.solver.simplest(&position)?;
        let report = Report::new(&mut self.solver, &position, &decision)?;
        self.coaching.decision.filter(|_| is_new).map_or(Ok(()), |show| show(&report))?;
        self.overlay(&position, &report).map(Some)
    }

    fn hear(&mut self, gesture: Gesture, scene: Scene<'_>) {
        match gesture {
            HINT_KEY => self.asked += usize::from(self.why.take().is_none() || self.asked == 0),
            WHY_KEY => self.why = Some(scene.pointer.and_then(|point| cell_at(scene.lattice, point))),
            RISK_KEY => self.risk = !self.risk,
            Gesture::Click(point, Button::Left | Button::Middle, _) => {
                self.clicked_at = scene.time;
                return cell_at(scene.lattice, point).into_iter().for_each(|pos| self.review.hear(pos));
            }
            _ => return,
        }
        self.is_stale = true;
    }

    fn hidden_ending(&mut self, table: &MinesweeperTable<'_>) -> Result<Option<Position>> {
        let ending = table.glimpse().map_or(Ok(None), |seen| self.review.ending_behind(&seen))?;
        self.has_ended_unseen = ending.is_some();
        Ok(ending)
    }

    fn sum_up(&mut self) -> Result<()> {
        let review = std::mem::replace(&mut self.review, Review::new(self.coaching.settings.solver));
        (self.coaching.review)(&review)
    }
}

fn cell_at(lattice: Lattice, point: Point) -> Option<Pos> {
    let along = |at: i32, start: f32, pitch: f32, cells: usize| {
        let index = (at as f32 + 0.5 - start) / pitch;
        (0.0..cells as f32).contains(&index).then_some(index as usize)
    };
    let row = along(point.y, lattice.y, lattice.pitch_y, lattice.rows)?;
    Some(Pos::new(row, along(point.x, lattice.x, lattice.pitch_x, lattice.cols)?))
}

/// The one shown mine that is drawn unlike the others, as nearly every game draws the one that went off.
fn exploded(board: &Board, scene: Scene<'_>) -> Option<Pos> {
    let mean = |pos: Pos| {
        let cell = scene.lattice.cell(pos);
        let points =
            (cell.y..cell.bottom()).flat_map(|y| (cell.x..cell.right()).map(move |x| (x as u32, y as u32)));
        let pixels = points.filter_map(|(x, y)| scene.picture.get_pixel_checked(x, y));
        let sums = pixels
            .fold([0.0; 3], |sums, pixel| [0, 1, 2].map(|channel| sums[channel] + f32::from(pixel[channel])));
        (pos, sums.map(|sum| sum / (cell.width * cell.height).max(1) as f32))
    };
    let mines: Vec<_> = board.positions().filter(|&pos| board[pos] == Tile::Mine).map(mean).collect();
    let is_alone = |(pos, colour): &&(Pos, [f32; 3])| {
        let distance = |other: &[f32; 3]| colour.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f32>();
        mines.iter().all(|(at, other)| at == pos || distance(other) > BLAST_CONTRAST)
    };
    let mut alone = mines.iter().filter(is_alone);
    // It takes two mines that look alike to show that a third differs.
    alone.next().filter(|_| alone.next().is_none() && mines.len() > 2).map(|&(pos, _)| pos)
}

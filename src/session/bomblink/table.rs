//! The table that joins seeing and turning, and rides out what happens to a window.

use std::time::Duration;

use super::hand::Hand;
use super::tempo::Tempo;
use super::view::View;
use crate::bomblink::{Board, Chain, Clearing, Position, RuleFinder};
use crate::grid::Pos;
use crate::pixels::{Lattice, Picture, differs_within};
use crate::play::{Move, State, Table};
use crate::screen::{Button, Doubt, Gesture, Halt, Key, Keystroke, Obstacle, Result};
use crate::session::restart::{Restart, Restarter, Sighting};
use crate::session::table::{LiveTable, Tally};
use crate::session::wait::{
    BUSY_LOOK, IDLE_LOOK, LATE_DRAWING, Wait, await_clear, grab_at_rest, ride_out, unless_blocked,
};
use crate::session::window::{GameWindow, PROBES};
use crate::vision::Skins;
use crate::vision::bomblink::{self, Found, Habits, Misread, Seen};

/// How long the field may stay out of sight or unreadable. Opening banners and long chains take seconds.
const UNREADABLE: Duration = Duration::from_secs(15);
/// How long a first look waits for a clear field.
const FIRST_LOOK: Duration = Duration::from_secs(5);
/// How often an unreadable field is searched for afresh, in case the page has scrolled or zoomed.
const SEARCH_EVERY: Duration = Duration::from_secs(4);
/// A picture older than this is taken again before anything is sent.
const FRESH: Duration = Duration::from_millis(25);
/// After so long the plan is made afresh, since the fire has moved on.
const PLAN_LASTS: Duration = Duration::from_millis(200);
const MOST_LOST_INPUTS: usize = 8;
/// Enough for a game that looks at the mouse once a frame.
const LONG_CLICK: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// `None` leaves it to the skin, and else to whether the game shows a cursor.
    pub by_keys: Option<bool>,
    /// Whether plans reckon with the game's pace. One that is only shown is for the whole fire.
    pub timed: bool,
    /// The least time from one input to the next.
    pub gap: Duration,
    /// `None` leaves it to the skin, and else to what the game shows.
    pub chain: Option<Chain>,
    pub restart: Option<Restart>,
}

pub struct BombLinkTable<'a> {
    window: GameWindow<'a>,
    skins: &'a Skins,
    settings: Settings,
    habits: Habits,
    view: View,
    tempo: Tempo,
    rule_finder: RuleFinder,
    hand: Hand,
    /// How long each click holds its button down.
    hold: Duration,
    restarter: Restarter,
    /// The board that the plan in hand is for, with the turns that have landed since.
    board: Board,
    /// When the last frame with a clear board was taken.
    clear_at: Duration,
    is_over: bool,
    first_input: Option<Duration>,
    inputs: usize,
}

impl<'a> BombLinkTable<'a> {
    /// Finds the field.
    pub fn open(mut window: GameWindow<'a>, skins: &'a Skins, settings: Settings) -> Result<Self> {
        let (view, habits) = search(&mut window, skins, FIRST_LOOK)?;
        let Lattice { cols, rows, .. } = view.layout.lattice;
        let mut rule_finder = RuleFinder::default();
        view.board().iter().for_each(|board| rule_finder.see(board));
        let chain = settings.chain.or(habits.chain).unwrap_or(rule_finder.chain());
        (window.say)(&format!("BombLink, {cols}x{}, {} chains.", rows - 1, chain.name()));
        Ok(Self {
            clear_at: window.now(),
            window,
            hold: Duration::ZERO,
            restarter: Restarter::new(settings.restart),
            skins,
            settings,
            habits,
            view,
            tempo: Tempo::default(),
            rule_finder,
            hand: Hand::new(settings.gap),
            board: Board::empty(cols, rows - 1),
            is_over: false,
            first_input: None,
            inputs: 0,
        })
    }

    pub fn chain(&self) -> Chain {
        self.settings.chain.or(self.habits.chain).unwrap_or(self.rule_finder.chain())
    }

    fn by_keys(&self) -> bool {
        self.settings.by_keys.unwrap_or_else(|| self.habits.by_keys(self.view.sight.cursor))
    }

    /// Takes a new picture, and gives its board if that is clear.
    fn watch(&mut self) -> Result<Result<Board, Misread>> {
        while let Err(obstacle) = unless_blocked(self.view.refresh(&mut self.window))? {
            self.ride_out(obstacle)?;
        }
        if self.view.has_spent_bombs() {
            self.tempo.clearing = Clearing::OnLanding;
        }
        let board = self.view.board();
        if let Ok(board) = &board {
            self.tempo.observe(self.view.at, &self.view.sight, board);
            let believed = self.chain();
            self.rule_finder.see(board);
            if self.chain() != believed {
                (self.window.say)(&format!("The chains of this game run {}.", self.chain().name()));
            }
            self.clear_at = self.view.at;
            self.window.saw_board(self.view.layout.area())?;
        }
        Ok(board)
    }

    /// Waits until the field shows again.
    fn ride_out(&mut self, obstacle: Obstacle) -> Result<()> {
        ride_out(obstacle, |obstacle| {
            if obstacle == Obstacle::Moved {
                return search(&mut self.window, self.skins, UNREADABLE).map(|(view, _)| self.view = view);
            }
            self.window.pause(BUSY_LOOK)?;
            await_clear(&mut self.window, &mut self.view.picture, self.view.layout.area())
        })
    }

    /// The position in a new picture, or else why there is none.
    fn try_look(&mut self) -> Result<Result<Position, String>> {
        let board = match (self.watch()?, self.view.ending(&self.board)) {
            (Ok(board), _) => board,
            (Err(_), Some(state)) => {
                return Ok(Ok(Position { state, ..self.view.sight.rough_board().into() }));
            }
            (Err(misread), None) => return Ok(Err(misread.to_string())),
        };
        let (cursor, by_keys) = (self.view.sight.cursor, self.by_keys());
        if by_keys && cursor.is_none() && !board.is_lost() {
            return Ok(Err("the game shows no cursor to move with keys; try --input mouse".into()));
        }
        // A cursor may blink, and the way of playing must not blink with it.
        self.settings.by_keys = self.settings.by_keys.or(by_keys.then_some(true));
        self.board = board.clone();
        self.hand.idle_until(self.window.now());
        let pace = self.settings.timed.then(|| self.tempo.pace(self.window.now(), self.hand.input_time()));
        let (next_fire, chain) = (self.tempo.next_fire, Some(self.chain()));
        Ok(Ok(Position { cursor, by_keys, next_fire, chain, pace, ..board.into() }))
    }

    /// Takes up a new layout if the window shows a clear board somewhere else.
    fn search_again(&mut self) -> Result<()> {
        let picture = match unless_blocked(self.window.grab())? {
            Ok(picture) => picture,
            Err(obstacle) => return self.ride_out(obstacle),
        };
        match bomblink::find(&picture, self.skins).filter(|found| found.board().is_ok()) {
            Some(found) => self.view = View::new(picture, found, self.window.now()),
            // A whole grab takes on the window's new size, so no later refresh would tell of it.
            None if picture.dimensions() != self.view.picture.dimensions() => {
                self.ride_out(Obstacle::Moved)?
            }
            None => {}
        }
        Ok(())
    }

    fn doubt(&self, cause: String) -> Halt {
        Doubt { cause, frame: self.view.picture.clone() }.into()
    }

    /// Whether the screen still shows the board that the plan is for, once the hand is ready.
    fn is_as_planned(&mut self) -> Result<bool> {
        if let Some(rest) = self.hand.ready_at().checked_sub(self.window.now()).filter(|rest| !rest.is_zero())
        {
            self.window.pause(rest)?;
        }
        let board = if self.window.now() - self.view.at > FRESH { self.watch()? } else { self.view.board() };
        Ok(board.is_ok_and(|board| board.cells == self.board.cells))
    }

    /// Sends one input and watches for it. False if anything else came of it, or nothing.
    fn send(&mut self, gesture: Gesture, has_landed: impl Fn(&View) -> bool) -> Result<bool> {
        let sent = match (gesture, self.window.trusted()) {
            (_, Some(trusted)) => self.window.send(gesture, trusted),
            (Gesture::Click(at, button, hold), None) => self.window.click(at, button, hold),
            (_, None) => return self.ask_by_arrow_keys().map(|()| false),
        };
        if let Err(obstacle) = unless_blocked(sent)? {
            return self.ride_out(obstacle).map(|()| false);
        }
        self.hand.sent(self.window.now());
        self.first_input.get_or_insert(self.window.now());
        self.inputs += 1;
        let mut wait = Wait::new(self.hand.deadline().saturating_sub(self.window.now()), Duration::ZERO);
        while wait.again(&mut self.window)? {
            self.window.wait_for_change(BUSY_LOOK)?;
            let board = self.watch()?;
            if has_landed(&self.view) {
                self.window.note_answer();
                self.hand.landed(self.window.now());
                return Ok(true);
            } else if !board.is_ok_and(|board| board.cells == self.board.cells) {
                self.hand.overtaken();
                return Ok(false);
            }
        }
        self.note_loss().map(|()| false)
    }

    /// A game that is played by keys takes no click to answer. Once its field has moved by itself, as no
    /// picture does, it is asked to move its cursor.
    fn ask_by_arrow_keys(&mut self) -> Result<()> {
        let (first, area) = (self.view.picture.clone(), self.view.layout.area());
        let mut wait = Wait::new(UNREADABLE, IDLE_LOOK);
        while wait.again(&mut self.window)? && !differs_within(&first, &self.view.picture, area) {
            self.watch().map(drop)?;
        }
        for _ in (0..PROBES).filter(|_| wait.waited <= wait.limit) {
            let mut wait = Wait::new(2 * LATE_DRAWING, BUSY_LOOK);
            let mut from = None;
            while wait.again(&mut self.window)? {
                self.watch().map(drop)?;
                match (from, self.view.sight.cursor) {
                    (None, Some(cursor)) => {
                        self.window.probe_with_arrow(cursor.col > 0)?;
                        from = Some(cursor.col);
                    }
                    (Some(col), Some(cursor)) if cursor.col != col => {
                        self.window.note_answer();
                        return Ok(());
                    }
                    _ => {}
                }
            }
        }
        Err(self.doubt("this field may be a mere picture; if it is a game, name it with --window".to_owned()))
    }

    fn note_loss(&mut self) -> Result<()> {
        self.hand.lost(self.window.now());
        match self.hand.lost_in_a_row() {
            ..2 => {}
            2..MOST_LOST_INPUTS => self.hold = LONG_CLICK,
            lost => {
                let (these, other) = if self.by_keys() { ("keys", "mouse") } else { ("clicks", "keys") };
                let cause = format!(
                    "the game has ignored {lost} {these} in a row; see that it is running, or try --input {other}"
                );
                return Err(self.doubt(cause));
            }
        }
        Ok(())
    }

    /// Gives one bomb a quarter turn. False if the plan has to be made again instead.
    fn turn(&mut self, pos: Pos) -> Result<bool> {
        loop {
            if !self.is_as_planned()? {
                return Ok(false);
            }
            match self.view.sight.cursor {
                _ if !self.by_keys() => break,
                Some(cursor) if cursor == pos => break,
                None => return Ok(false),
                Some(cursor) => {
                    let has_moved = |view: &View| view.sight.cursor.is_some_and(|now| now != cursor);
                    if !self.send(Gesture::Press(Keystroke::plain(key_toward(cursor, pos))), has_moved)? {
                        return Ok(false);
                    }
                }
            }
        }
        if self.tempo.is_rise_imminent(self.window.now(), self.hand.input_time()) {
            // The next look shows the rise or comes back here. Waiting first keeps that from spinning.
            return self.window.pause(BUSY_LOOK).map(|()| false);
        }
        let Some(turned) = self.board.bomb(pos).map(|fuses| fuses.turned(1)) else { return Ok(false) };
        let click = Gesture::Click(self.view.layout.lattice.centre(pos), Button::Left, self.hold);
        let gesture = if self.by_keys() { Gesture::Press(Keystroke::plain(Key::Space)) } else { click };
        let landed = self.send(gesture, |view| view.sight.cells.get(pos) == Some(&Seen::Bomb(turned)))?;
        if landed {
            self.board.rotate(pos);
        }
        Ok(landed)
    }

    fn restart(&mut self) -> Result<()> {
        let look = |picture: &Picture| Sighting {
            is_new_game: bomblink::read(picture, self.skins).is_ok_and(|reading| !reading.board.is_lost()),
            face: None,
            board: None,
        };
        let usual = [Restart::letter('r'), Restart::F2];
        self.restarter.restart(&mut self.window, &usual, self.view.layout.area(), &look)?;
        self.search_again()
    }
}

/// Sideways first, as the planner counts on.
fn key_toward(from: Pos, to: Pos) -> Key {
    use std::cmp::Ordering::{Equal, Greater, Less};
    match (to.col.cmp(&from.col), to.row < from.row) {
        (Less, _) => Key::Left,
        (Greater, _) => Key::Right,
        (Equal, true) => Key::Up,
        (Equal, false) => Key::Down,
    }
}

/// The field in the window. A frame in mid-animation may give a wrong layout, so a clear one is waited for.
fn search(window: &mut GameWindow<'_>, skins: &Skins, limit: Duration) -> Result<(View, Habits)> {
    let (mut wait, mut frame) = (Wait::new(limit, Duration::ZERO), Picture::default());
    while wait.again(window)? {
        frame = grab_at_rest(window)?;
        let is_good = |found: &Found| wait.waited > limit || found.board().is_ok() || found.shows_a_loss();
        if let Some(found) = bomblink::find(&frame, skins).filter(is_good) {
            let habits = found.habits.clone();
            return Ok((View::new(frame, found, window.now()), habits));
        }
    }
    Err(Doubt { cause: Misread::NoField.to_string(), frame }.into())
}

impl Table for BombLinkTable<'_> {
    type Position = Position;
    type Error = Halt;

    fn look(&mut self) -> Result<Position> {
        let (mut wait, mut searches) = (Wait::new(UNREADABLE, BUSY_LOOK), 1);
        let mut cause = String::new();
        while wait.again(&mut self.window)? {
            if wait.waited > SEARCH_EVERY * searches {
                searches += 1;
                self.search_again()?;
            }
            match self.try_look()? {
                Ok(position) => {
                    self.is_over = position.state != State::Playing;
                    return Ok(position);
                }
                Err(why) => cause = why,
            }
            wait.pause = (wait.waited / 8).clamp(BUSY_LOOK, IDLE_LOOK);
        }
        Err(self.doubt(cause))
    }

    fn make(&mut self, moves: &[Move]) -> Result<()> {
        if moves.is_empty() {
            return self.window.pause(if self.board.fire.is_some() { IDLE_LOOK / 2 } else { IDLE_LOOK });
        }
        let start = self.window.now();
        for (index, mv) in moves.iter().enumerate() {
            let is_next_bomb = index > 0 && moves[index - 1].pos != mv.pos;
            if (is_next_bomb && self.window.now() - start > PLAN_LASTS) || !self.turn(mv.pos)? {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> LiveTable<'a> for BombLinkTable<'a> {
    fn begin(&mut self) -> Result<()> {
        if self.is_over || self.look()?.state != State::Playing {
            self.restart()?;
        }
        self.tempo.new_game();
        self.rule_finder.new_game();
        (self.is_over, self.first_input, self.inputs) = (false, None, 0);
        Ok(())
    }

    fn glance(&mut self) -> Result<Option<Position>> {
        Ok(self.try_look()?.ok())
    }

    fn frame(&mut self) -> (&Picture, Lattice) {
        (&self.view.picture, self.view.layout.lattice)
    }

    fn window(&mut self) -> &mut GameWindow<'a> {
        &mut self.window
    }

    fn tally(&self) -> Tally {
        let time = self.first_input.map_or(Duration::ZERO, |first| self.clear_at.saturating_sub(first));
        Tally { time, clicks: self.inputs, ..Tally::default() }
    }
}

//! Whole games against the practice game, through its pixels, on a clock of our own.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::*;
use crate::bomblink::{Chain, Planner, Setup};
use crate::draw::{Canvas, blank, rgb};
use crate::pixels::{Picture, Point, Rect};
use crate::play::{Next, Outcome, Table, play};
use crate::practice::bomblink::{BombLink, Options};
use crate::practice::{Game, Input};
use crate::screen::{Gesture, Halt, Obstacle, Result, Screen};
use crate::session::program::Program;
use crate::session::table::LiveTable;
use crate::session::window::{Consent, GameWindow};
use crate::vision::Skins;

const FRAME: Duration = Duration::from_millis(25);

#[derive(Clone, Default)]
struct Faults {
    /// How long an input takes to reach the game.
    lag: Duration,
    loses_every: Option<usize>,
    /// The game ignores input for so long after each that it takes.
    deaf_for: Duration,
    covered: Range<Duration>,
    /// The bot gets no processor time, while the game runs on.
    stalled: Range<Duration>,
    /// The window grows then, and the game moves within it.
    resized_at: Option<Duration>,
    /// The game stands still, as a picture of it would.
    is_still: bool,
}

struct Desk {
    game: BombLink,
    faults: Faults,
    now: Duration,
    under_way: VecDeque<(Duration, Input)>,
    sent: Vec<Duration>,
    hears_again: Duration,
    margin: i32,
    is_named: bool,
    results: Vec<(Duration, String)>,
}

impl Desk {
    fn new(speed: f64, fires: Option<usize>, chain: Chain, faults: Faults) -> Self {
        let options = Options { setup: Setup { width: 5, height: 10, chain, seed: 5 }, speed, fires };
        Self {
            game: BombLink::new(options).unwrap(),
            faults,
            now: Duration::ZERO,
            under_way: VecDeque::new(),
            sent: Vec::new(),
            hears_again: Duration::ZERO,
            margin: 0,
            is_named: true,
            results: Vec::new(),
        }
    }

    fn window(&mut self) -> GameWindow<'_> {
        let consent = Consent { named: self.is_named, to_play: true };
        GameWindow::new(self, Program::default(), consent, |_| {})
    }

    fn true_margin(&self) -> i32 {
        if self.faults.resized_at.is_some_and(|at| self.now >= at) { 67 } else { 0 }
    }

    fn check(&self) -> Result<()> {
        if self.margin != self.true_margin() {
            return Err(Obstacle::Moved.into());
        }
        if self.faults.covered.contains(&self.now) { Err(Obstacle::Covered.into()) } else { Ok(()) }
    }

    fn play(&mut self, by_keys: bool, games: usize) -> Result<Vec<Outcome>> {
        let skins = Skins::built_in();
        let settings = Settings { by_keys: Some(by_keys), timed: true, ..Settings::default() };
        let mut table = BombLinkTable::open(self.window(), &skins, settings)?;
        let game = |_| {
            table.begin()?;
            play(&mut Planner::new(Chain::default()), &mut table, |_| Ok(Next::MakeAll))
        };
        (0..games).map(game).collect()
    }
}

impl Screen for Desk {
    fn grab(&mut self) -> Result<Picture> {
        self.margin = self.true_margin();
        let game = self.game.paint();
        if self.margin == 0 {
            return Ok(game);
        }
        let mut window = blank(game.width() + self.margin as u32, game.height() + self.margin as u32, rgb(0));
        window.stamp(&game, self.margin, self.margin);
        Ok(window)
    }

    fn refresh(&mut self, picture: &mut Picture, _: Rect) -> Result<()> {
        self.check()?;
        self.grab().map(|fresh| *picture = fresh)
    }

    fn send(&mut self, gesture: Gesture) -> Result<()> {
        self.check()?;
        self.sent.push(self.now);
        let input = match gesture {
            Gesture::Click(Point { x, y }, button, _) => {
                Input::Down(Point { x: x - self.margin, y: y - self.margin }, button)
            }
            Gesture::Hover(point) => Input::Moved(point),
            Gesture::Press(stroke) => Input::Key(stroke.key),
        };
        if !self.faults.loses_every.is_some_and(|nth| self.sent.len().is_multiple_of(nth)) {
            self.under_way.push_back((self.now + self.faults.lag, input));
        }
        Ok(())
    }

    fn wait_for_change(&mut self, _: Duration) -> Result<()> {
        self.pause(FRAME)
    }

    fn pause(&mut self, time: Duration) -> Result<()> {
        self.now += time;
        if self.faults.stalled.contains(&self.now) {
            self.now = self.faults.stalled.end;
        }
        while let Some((at, input)) = self.under_way.pop_front_if(|(at, _)| *at <= self.now) {
            self.game.advance(at);
            if at >= self.hears_again {
                self.game.handle(input);
                self.hears_again = at + self.faults.deaf_for;
            }
        }
        if !self.faults.is_still {
            self.game.advance(self.now);
        }
        self.results.extend(self.game.take_result().map(|result| (self.now, result)));
        Ok(())
    }

    fn now(&self) -> Duration {
        self.now
    }
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A game left alone is lost within three fires.
fn assert_lasts(speed: f64, by_keys: bool, chain: Chain, faults: Faults) {
    let mut desk = Desk::new(speed, Some(6), chain, faults);
    assert_eq!(desk.play(by_keys, 1).unwrap(), [Outcome::Won]);
    let [(ended, result)] = &desk.results[..] else { panic!("{:?}", desk.results) };
    assert!(result.starts_with("won"), "{result}");
    assert!(desk.sent.iter().filter(|&at| at > ended).count() <= 1);
}

#[test]
fn it_lasts_at_four_times_the_speed_by_mouse_and_by_keys() {
    assert_lasts(4.0, false, Chain::Inward, Faults::default());
    assert_lasts(4.0, true, Chain::Inward, Faults::default());
    assert_lasts(4.0, true, Chain::Outward, Faults::default());
}

#[test]
fn it_lasts_in_a_game_that_answers_late_loses_input_or_needs_a_rest() {
    assert_lasts(1.5, false, Chain::Inward, Faults { lag: millis(450), ..Faults::default() });
    assert_lasts(4.0, false, Chain::Inward, Faults { loses_every: Some(10), ..Faults::default() });
    assert_lasts(2.0, true, Chain::Inward, Faults { deaf_for: millis(100), ..Faults::default() });
}

#[test]
fn it_plays_on_after_a_cover_and_a_resize() {
    let faults =
        Faults { covered: millis(4000)..millis(5500), resized_at: Some(millis(9000)), ..Faults::default() };
    assert_lasts(4.0, false, Chain::Inward, faults);
}

#[test]
fn it_is_back_at_full_pace_after_a_stall_of_the_machine() {
    let faults = Faults { lag: millis(40), stalled: millis(3100)..millis(6000), ..Faults::default() };
    assert_lasts(4.0, true, Chain::Inward, faults);
}

#[test]
fn a_late_turn_is_never_sent_twice() {
    let mut desk = Desk::new(0.01, None, Chain::Inward, Faults { lag: millis(500), ..Faults::default() });
    let skins = Skins::default();
    let settings = Settings { by_keys: Some(false), timed: true, ..Settings::default() };
    let mut table = BombLinkTable::open(desk.window(), &skins, settings).unwrap();
    let (pos, before) = table.look().unwrap().board.bombs().next().unwrap();
    let turn = crate::play::Move::certain(crate::play::Action::Rotate, pos);
    table.make(&[turn, turn]).unwrap();
    table.window().pause(millis(2000)).unwrap();
    assert_eq!(table.look().unwrap().board.bomb(pos), Some(before.turned(2)));
    assert_eq!(table.tally().clicks, 2);
}

#[test]
fn it_knows_a_loss_and_starts_the_next_game() {
    let mut desk = Desk::new(30.0, None, Chain::Inward, Faults { lag: millis(300), ..Faults::default() });
    assert_eq!(desk.play(false, 2).unwrap(), [Outcome::Lost, Outcome::Lost]);
    assert_eq!(desk.results.len(), 2);
}

#[test]
fn a_game_that_takes_no_clicks_stops_the_run_with_the_way_out() {
    let mut desk = Desk::new(1.0, None, Chain::Inward, Faults { loses_every: Some(1), ..Faults::default() });
    let error = desk.play(false, 1).unwrap_err();
    assert!(matches!(&error, Halt::Doubt(doubt) if doubt.cause.ends_with("try --input keys")), "{error}");
}

#[test]
fn an_unknown_window_gets_keys_only_if_its_field_moves_and_answers() {
    let unknown =
        |speed, faults| Desk { is_named: false, ..Desk::new(speed, Some(3), Chain::Inward, faults) };
    assert_eq!(unknown(2.0, Faults::default()).play(true, 1).unwrap(), [Outcome::Won]);
    let deaf = Faults { loses_every: Some(1), ..Faults::default() };
    for (is_still, by_keys, inputs) in [(true, true, 0), (false, true, 2), (true, false, 2)] {
        let mut desk = unknown(0.5, Faults { is_still, ..deaf.clone() });
        assert!(desk.play(by_keys, 1).is_err());
        assert_eq!(desk.sent.len(), inputs);
    }
}

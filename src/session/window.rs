//! The game's window, and how far it is trusted.
//!
//! A window that merely shows a board may be a picture. It gets two clicks to answer. Keys and the closing
//! of dialogs take a [`Trusted`], which only a window that is known to be a game gives out.

use std::time::Duration;

use anyhow::anyhow;

use super::program::Program;
use crate::pixels::{Lattice, Picture, Point, Rect};
use crate::screen::{Button, Gesture, Key, Keystroke, Result, Screen};

/// How many clicks a window gets to show that it is a game.
pub const PROBES: u8 = 2;

/// Tells the person what is going on.
pub type Say = fn(&str);

/// Proof that the window is a game that we are playing.
#[derive(Clone, Copy)]
pub struct Trusted(());

/// What the person asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Consent {
    /// They named this window.
    pub named: bool,
    /// They want it played. Otherwise it is only watched.
    pub to_play: bool,
}

/// The time spent in calls to the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spent {
    /// For the game to draw.
    pub waiting: Duration,
    /// On gestures, with their checks.
    pub clicking: Duration,
    /// On pictures, with their checks.
    pub looking: Duration,
}

impl Spent {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            waiting: self.waiting - earlier.waiting,
            clicking: self.clicking - earlier.clicking,
            looking: self.looking - earlier.looking,
        }
    }
}

pub struct GameWindow<'w> {
    screen: &'w mut (dyn Screen + 'static),
    pub program: Program,
    pub consent: Consent,
    pub say: Say,
    /// Where the person says that the cells are.
    pub grid: Option<Lattice>,
    pub spent: Spent,
    has_answered: bool,
    probes: u8,
}

impl<'w> GameWindow<'w> {
    pub fn new(screen: &'w mut (dyn Screen + 'static), program: Program, consent: Consent, say: Say) -> Self {
        Self {
            screen,
            program,
            consent,
            say,
            grid: None,
            spent: Spent::default(),
            has_answered: false,
            probes: 0,
        }
    }

    pub fn trusted(&self) -> Option<Trusted> {
        let is_game = self.has_answered || self.consent.named || self.program.is_game;
        (is_game && self.consent.to_play).then_some(Trusted(()))
    }

    /// The window has answered our input as only a game would.
    pub fn note_answer(&mut self) {
        self.has_answered = true;
    }

    pub fn has_answered(&self) -> bool {
        self.has_answered
    }

    pub fn click(&mut self, at: Point, button: Button, hold: Duration) -> Result<()> {
        self.probe(Gesture::Click(at, button, hold))
    }

    /// Stands in for a click in a game that has a keyboard cursor and takes no clicks. It is only for a
    /// board that has been seen to move by itself, which no picture does.
    pub fn probe_with_arrow(&mut self, left: bool) -> Result<()> {
        self.probe(Gesture::Press(Keystroke::plain(if left { Key::Left } else { Key::Right })))
    }

    fn probe(&mut self, gesture: Gesture) -> Result<()> {
        if self.trusted().is_none() && (self.probes == PROBES || !self.consent.to_play) {
            let cause = "the window has not answered as a game does; if it is one, name it with --window";
            return Err(anyhow!(cause).into());
        }
        self.perform(gesture)?;
        self.probes = PROBES.min(self.probes + 1);
        Ok(())
    }

    /// The pointer stays where it is in a window that is only watched.
    pub fn hover(&mut self, at: Point) -> Result<()> {
        if self.consent.to_play { self.perform(Gesture::Hover(at)) } else { Ok(()) }
    }

    pub fn send(&mut self, gesture: Gesture, _: Trusted) -> Result<()> {
        self.perform(gesture)
    }

    fn perform(&mut self, gesture: Gesture) -> Result<()> {
        self.timed(|spent| &mut spent.clicking, |screen| screen.send(gesture))
    }

    fn timed<T>(
        &mut self,
        account: fn(&mut Spent) -> &mut Duration,
        call: impl FnOnce(&mut dyn Screen) -> T,
    ) -> T {
        let start = self.now();
        let result = call(self.screen);
        *account(&mut self.spent) += self.screen.now() - start;
        result
    }

    pub fn press(&mut self, key: Key, trusted: Trusted) -> Result<()> {
        self.send(Gesture::Press(Keystroke::plain(key)), trusted)
    }

    pub fn close_dialogs(&mut self, _: Trusted) -> Result<()> {
        self.screen.windowing().map_or(Ok(()), |windowing| windowing.close_dialogs())
    }

    /// Closes the menu that a browser opened for our last click, and says whether there was one.
    pub fn close_menu(&mut self, trusted: Trusted) -> Result<bool> {
        let windowing = self.screen.windowing().filter(|_| self.program.is_browser);
        let has_menu = windowing.map_or(Ok(false), |windowing| windowing.has_menu())?;
        if has_menu {
            self.press(Key::Escape, trusted)?;
        }
        Ok(has_menu)
    }

    pub fn dialogs(&mut self) -> Result<Vec<Rect>> {
        self.timed(
            |spent| &mut spent.looking,
            |screen| screen.windowing().map_or(Ok(Vec::new()), |windowing| windowing.dialogs()),
        )
    }

    pub fn has_dialog(&mut self) -> Result<bool> {
        Ok(!self.dialogs()?.is_empty())
    }

    pub fn raise(&mut self) -> Result<()> {
        self.screen.windowing().map_or(Ok(()), |windowing| windowing.raise())
    }

    /// The desktop lists no windows, so neither a cover nor a dialog makes itself known.
    pub fn is_shared(&mut self) -> bool {
        self.screen.sharing().is_some()
    }

    /// Every cell within `area` of the latest picture has been read.
    pub fn saw_board(&mut self, area: Rect) -> Result<()> {
        self.screen.sharing().map_or(Ok(()), |sharing| sharing.saw_board(area))
    }

    /// False if a shared game cannot be made out under whatever lies over it.
    pub fn raise_for_certain(&mut self) -> Result<bool> {
        self.screen.sharing().map_or(Ok(false), |sharing| sharing.raise_for_certain())
    }

    /// See [`Sharing::escape_dialog`](crate::screen::Sharing::escape_dialog).
    pub fn escape_dialog(&mut self, directly: bool, _: Trusted) -> Result<bool> {
        self.screen.sharing().map_or(Ok(false), |sharing| sharing.escape_dialog(directly))
    }

    /// Whether the person's keys reach us while the game has the keyboard.
    pub fn hears_keys(&mut self) -> bool {
        self.screen.person().is_some_and(|person| person.is_heard())
    }

    pub fn yield_keyboard(&mut self) -> Result<()> {
        self.screen.windowing().map_or(Ok(()), |windowing| windowing.yield_keyboard())
    }

    pub fn yield_mouse(&mut self) {
        if let Some(person) = self.screen.person() {
            person.yield_mouse();
        }
    }

    /// The person's next click or key in this window, since the mouse became theirs.
    pub fn take_gesture(&mut self) -> Option<Gesture> {
        self.screen.person()?.take_gesture()
    }

    /// Where the pointer is, if it is on the window and the system tells.
    pub fn pointer(&mut self) -> Option<Point> {
        self.screen.person()?.pointer().ok()?
    }

    /// How many pixels of the screen lie below the window, for marks to use.
    pub fn room_below(&mut self) -> u32 {
        self.screen.marks().map_or(0, |marks| marks.room_below())
    }

    /// False where nothing can be drawn on another program's window.
    pub fn show_marks(&mut self, picture: Option<&Picture>) -> Result<bool> {
        self.screen.marks().map_or(Ok(false), |marks| marks.show(picture))
    }

    pub fn grab(&mut self) -> Result<Picture> {
        self.timed(|spent| &mut spent.looking, |screen| screen.grab())
    }

    pub fn refresh(&mut self, picture: &mut Picture, area: Rect) -> Result<()> {
        self.timed(|spent| &mut spent.looking, |screen| screen.refresh(picture, area))
    }

    pub fn wait_for_change(&mut self, limit: Duration) -> Result<()> {
        self.timed(|spent| &mut spent.waiting, |screen| screen.wait_for_change(limit))
    }

    pub fn pause(&mut self, time: Duration) -> Result<()> {
        self.timed(|spent| &mut spent.waiting, |screen| screen.pause(time))
    }

    pub fn now(&self) -> Duration {
        self.screen.now()
    }
}

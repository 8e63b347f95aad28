//! Waiting out what passes: a window on the move, a window in the way, a dialog.

use std::time::Duration;

use anyhow::anyhow;

use super::window::{GameWindow, Trusted};
use crate::pixels::{Picture, Rect, bounds, count_differences};
use crate::screen::{Halt, Key, Obstacle, Result};

/// How long another window may cover the board before the run stops.
const COVER_LIMIT: Duration = Duration::from_secs(30);
/// The latest that a game may draw, with a margin. Silence for so long means that nothing is coming.
pub const LATE_DRAWING: Duration = Duration::from_millis(750);
/// How often a waiting bot looks.
pub const IDLE_LOOK: Duration = Duration::from_millis(100);
/// How often it looks for what should come at once.
pub const BUSY_LOOK: Duration = Duration::from_millis(15);
/// A window that is being dragged stands still for less than this.
const AT_REST: Duration = Duration::from_millis(120);
/// A game shows up to this many dialogs in a row: a name for the record, the records, a question.
const DIALOGS_IN_A_ROW: usize = 4;
/// The next of them follows within this time.
const NEXT_DIALOG: Duration = Duration::from_millis(200);
/// An alert has more pixels than this, and a clock or a spinner has fewer.
pub const ALERT_PIXELS: usize = 20_000;

/// The one way to wait: `while wait.again(window)? { … }` looks at once, and then after each pause until
/// the time is up. A stop ends the pause.
pub struct Wait {
    pub limit: Duration,
    pub pause: Duration,
    began: Option<Duration>,
    /// As of the last look.
    pub waited: Duration,
}

impl Wait {
    pub fn new(limit: Duration, pause: Duration) -> Self {
        Self { limit, pause, began: None, waited: Duration::ZERO }
    }

    /// The last look comes after the time is up, so a slow machine does not miss what came in time.
    pub fn again(&mut self, window: &mut GameWindow<'_>) -> Result<bool> {
        if self.waited > self.limit {
            return Ok(false);
        }
        if self.began.is_some() {
            window.pause(self.pause)?;
        }
        let now = window.now();
        self.waited = now - *self.began.get_or_insert(now);
        Ok(true)
    }

    pub fn start_over(&mut self) {
        *self = Self::new(self.limit, self.pause);
    }
}

/// Sets an obstacle apart from the halts that end the run.
pub fn unless_blocked<T>(result: Result<T>) -> Result<Result<T, Obstacle>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Obstacle(obstacle)) => Ok(Err(obstacle)),
        Err(halt) => Err(halt),
    }
}

/// Calls `regain` with each obstacle in turn, until one call meets no other.
pub fn ride_out(mut obstacle: Obstacle, mut regain: impl FnMut(Obstacle) -> Result<()>) -> Result<()> {
    while obstacle != Obstacle::Changed
        && let Err(next) = unless_blocked(regain(obstacle))?
    {
        obstacle = next;
    }
    Ok(())
}

/// The whole window, once it has stopped moving.
pub fn grab_at_rest(window: &mut GameWindow<'_>) -> Result<Picture> {
    let (mut wait, mut last) = (Wait::new(COVER_LIMIT, IDLE_LOOK), Obstacle::Moved);
    while wait.again(window)? {
        let rested = window.grab().and_then(|mut picture| {
            window.pause(AT_REST)?;
            // An empty area costs nothing and still tells of a move.
            window.refresh(&mut picture, Rect::default())?;
            window.grab()
        });
        match unless_blocked(rested)? {
            Ok(picture) => return Ok(picture),
            Err(obstacle) => last = obstacle,
        }
    }
    Err(gave_up(last))
}

/// Returns when all of `area` shows again, and has redrawn it in `picture`. It halts with
/// [`Obstacle::Moved`] if the window moves meanwhile.
pub fn await_clear(window: &mut GameWindow<'_>, picture: &mut Picture, area: Rect) -> Result<()> {
    wait_out(window, |window| {
        window.refresh(picture, area)?;
        if window.has_dialog()? { Err(Obstacle::Dialog.into()) } else { Ok(()) }
    })
}

/// Like [`await_clear`], but the game's own dialogs may stay.
pub fn await_uncovered(window: &mut GameWindow<'_>, picture: &mut Picture, area: Rect) -> Result<()> {
    wait_out(window, |window| window.refresh(picture, area))
}

/// Looks until nothing is in the way, and says what it waits for.
pub fn wait_out<'w>(
    window: &mut GameWindow<'w>,
    mut look: impl FnMut(&mut GameWindow<'w>) -> Result<()>,
) -> Result<()> {
    let (mut wait, mut announced) = (Wait::new(COVER_LIMIT, BUSY_LOOK), None);
    while wait.again(window)? {
        match unless_blocked(look(window))? {
            Ok(()) => {
                if announced.is_some() {
                    (window.say)("The board shows again.");
                }
                return Ok(());
            }
            Err(Obstacle::Moved) => return Err(Obstacle::Moved.into()),
            // A dialog on its way up is a stranger for a moment, which is not worth a word.
            Err(_) if wait.waited <= IDLE_LOOK => {}
            Err(obstacle) => {
                if announced.replace(obstacle).is_none() {
                    (window.say)(&format!("Waiting up to {} s: {obstacle}.", COVER_LIMIT.as_secs()));
                }
                wait.pause = IDLE_LOOK;
            }
        }
    }
    Err(gave_up(announced.unwrap_or(Obstacle::Covered)))
}

fn gave_up(obstacle: Obstacle) -> Halt {
    anyhow!("after {} s, {obstacle}, and start again", COVER_LIMIT.as_secs()).into()
}

/// Closes the game's own dialogs. A browser's are not the game's, and are left alone.
/// False if one stays.
pub fn dismiss_dialogs(window: &mut GameWindow<'_>, trusted: Trusted) -> Result<bool> {
    for _ in 0..=DIALOGS_IN_A_ROW {
        let open = window.dialogs()?;
        if open.is_empty() || window.program.is_browser {
            return Ok(open.is_empty());
        }
        window.close_dialogs(trusted)?;
        let mut wait = Wait::new(2 * LATE_DRAWING, BUSY_LOOK);
        while wait.again(window)? && window.dialogs()? == open {}
        if window.dialogs()? == open {
            return Ok(false);
        }
        window.pause(NEXT_DIALOG)?;
    }
    Ok(false)
}

/// Closes the dialogs that stay over a shared game, and says whether there seemed to be one.
pub fn escape_dialogs(window: &mut GameWindow<'_>, directly: bool, trusted: Trusted) -> Result<bool> {
    let was_there = window.escape_dialog(directly, trusted)?;
    if was_there {
        window.pause(NEXT_DIALOG)?;
    }
    Ok(was_there)
}

/// Presses Esc in a browser, which cancels a page's alert, question or prompt, and says whether that
/// took something away. These are drawn inside the browser's window, so no list of windows has them.
pub fn dismiss_alert(window: &mut GameWindow<'_>, trusted: Trusted) -> Result<bool> {
    if !window.program.is_browser {
        return Ok(false);
    }
    let before = window.grab()?;
    window.press(Key::Escape, trusted)?;
    let mut wait = Wait::new(LATE_DRAWING, IDLE_LOOK / 2);
    while wait.again(window)? {
        if count_differences(&before, &window.grab()?, bounds(&before)) > ALERT_PIXELS {
            return window.pause(NEXT_DIALOG).map(|()| true);
        }
    }
    Ok(false)
}

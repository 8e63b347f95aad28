//! The coach: follows a person's game and marks it. It never clicks.

mod adviser;
mod bomblink;
mod minesweeper;

use std::time::Duration;

use self::adviser::{Adviser, HINT_KEY, Scene};
pub use self::adviser::{Coaching, Hints};
use self::bomblink::BombLinkAdviser;
use self::minesweeper::MinesweeperAdviser;
use super::bomblink::BombLinkTable;
use super::choose::{Chosen, Tried, Wanted};
use super::minesweeper::MinesweeperTable;
use super::overlay::Overlay;
use super::table::LiveTable;
use super::wait::IDLE_LOOK;
use crate::games::Game;
use crate::play::State;
use crate::screen::{Halt, Result, Stop};

/// The least time between two looks, so that a game that draws all the time costs little.
const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

/// Esc and the closing of the game are how the coaching ends.
pub fn coach(wanted: &Wanted<'_>, coaching: &Coaching<'_>) -> Result<()> {
    let settings = coaching.settings;
    let ended = wanted.run(|Chosen { mut window, game, .. }| {
        let (say, hears_keys) = (window.say, window.hears_keys());
        let followed = match game {
            Game::Minesweeper => {
                let how = super::minesweeper::Settings { mines: settings.mines, ..Default::default() };
                MinesweeperTable::open(window, wanted.skins, how)
                    .map(|table| follow(table, MinesweeperAdviser::new(coaching, say, hears_keys), coaching))
            }
            Game::Bomblink => {
                let how = super::bomblink::Settings {
                    by_keys: Some(false),
                    chain: settings.chain,
                    ..Default::default()
                };
                BombLinkTable::open(window, wanted.skins, how)
                    .map(|table| follow(table, BombLinkAdviser::new(coaching, say, hears_keys), coaching))
            }
        };
        Tried { is_game: followed.is_ok(), result: followed.flatten() }
    });
    match ended {
        Err(Halt::Stop(Stop::Escape | Stop::Closed)) => Ok(()),
        ended => ended,
    }
}

fn follow<A: Adviser>(mut table: A::Table<'_>, mut adviser: A, coaching: &Coaching<'_>) -> Result<()> {
    let window = table.window();
    (window.say)(adviser.greeting());
    if !window.show_marks(None)? {
        (window.say)("This desktop allows no marks on the game; look here.");
    }
    for _ in 0..coaching.games {
        let ended = follow_one(&mut table, &mut adviser, coaching);
        adviser.sum_up()?;
        ended?;
    }
    Ok(())
}

/// Returns when a game that was seen in play is over.
fn follow_one<A: Adviser>(table: &mut A::Table<'_>, adviser: &mut A, coaching: &Coaching<'_>) -> Result<()> {
    let (mut overlay, mut in_play) = (Overlay::default(), false);
    loop {
        let seen = match table.glance() {
            Err(Halt::Stop(Stop::Minimised)) => None,
            seen => seen?,
        };
        // Taken after the look, so that every click whose answer was seen is among them.
        let window = table.window();
        let mut gestures: Vec<_> = std::iter::from_fn(|| window.take_gesture()).collect();
        gestures.extend((!window.hears_keys() && (coaching.is_asked_in_terminal)()).then_some(HINT_KEY));
        let (pointer, time) = (window.pointer(), window.now());
        for gesture in gestures {
            let (picture, lattice) = table.frame();
            adviser.hear(gesture, Scene { picture, lattice, pointer, time });
        }
        let seen = match seen {
            None if in_play => adviser.hidden_ending(table)?,
            seen => seen,
        };
        let state = seen.as_ref().map(A::state);
        in_play |= state == Some(State::Playing);
        if let Some(position) = seen.filter(|_| in_play) {
            let (picture, lattice) = table.frame();
            overlay = adviser.advise(position, Scene { picture, lattice, pointer, time })?.unwrap_or(overlay);
        }
        match state {
            Some(State::Playing) => drop(overlay.show(table)?),
            Some(_) if in_play => return table.window().show_marks(None).map(drop),
            _ => overlay.hide(table)?,
        }
        table.window().pause(BETWEEN_LOOKS)?;
        table.window().wait_for_change(2 * IDLE_LOOK)?;
    }
}

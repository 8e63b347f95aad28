//! Where the game's window lies and what is in front of it. Each click and look asks, so the answers are kept
//! until the server tells of a change. It sends events and replies in order, which makes a kept answer as
//! new as the last reply.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::events::Events;
use super::server::Server;
use super::windows::{self, Windows};
use crate::screen::live::system::{InFront, Place};

/// No event tells that a window in front has become a dialog.
const KEPT: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Layout {
    /// The window that the answers are about, and since when they have been kept.
    kept: Option<(u32, Instant)>,
    place: Option<Place>,
    in_front: Option<Vec<InFront>>,
}

impl Layout {
    fn drop_old_answers(&mut self, server: &Server, events: &mut Events, window: u32) -> Result<()> {
        let since = self.kept.filter(|&(kept, _)| kept == window).map(|(_, since)| since);
        if since.is_none() {
            events.follow(server, window)?;
        }
        if events.has_layout_changed(server)? || since.is_none_or(|since| since.elapsed() > KEPT) {
            *self = Self { kept: Some((window, Instant::now())), ..Self::default() };
        }
        Ok(())
    }

    pub fn place(&mut self, server: &Server, events: &mut Events, window: u32) -> Result<Place> {
        self.drop_old_answers(server, events, window)?;
        let place = self.place.map_or_else(|| windows::place(server, window), Ok)?;
        Ok(*self.place.insert(place))
    }

    pub fn in_front(
        &mut self,
        server: &Server,
        events: &mut Events,
        windows: &mut Windows,
        window: u32,
    ) -> Result<Vec<InFront>> {
        self.drop_old_answers(server, events, window)?;
        let in_front = self.in_front.take().map_or_else(|| windows.in_front_of(server, window), Ok)?;
        Ok(self.in_front.insert(in_front).clone())
    }
}

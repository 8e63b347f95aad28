//! Steering the pointer by its echo: the place that the compositor reports beside the frames.
//!
//! The echo is all that there is to go by. It shows when a move has arrived, and whether a hand has added to
//! it. Of a shared window it also shows whether a click would reach it, since it is empty otherwise.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::stream::Echo;
use crate::pixels::Point;
use crate::screen::Stop;
use crate::screen::live::wayland::link::{Reach, SPARE_BUTTON};

/// Mutter drops the echo of a move that comes while the window waits to be painted, so it is asked again.
const ASK_AGAIN: Duration = Duration::from_millis(50);
/// A monitor's echo comes with its next frame, and asking only has the compositor paint one more.
const ASK_A_MONITOR_AGAIN: Duration = Duration::from_millis(250);
/// Empty echoes may be from before the move, until there have been so many over such a time.
const COVERED: (u32, Duration) = (4, Duration::from_millis(500));
/// A minimised window gives no echo at all.
const SILENCE: Duration = Duration::from_secs(4);
/// How far a measured scale may be out.
const SCALE_ERROR: f64 = 0.03;
/// A window that seems uncovered each time, and still cannot be measured, is given up on.
const MOST_MEASURES: u32 = 4;
const NO_ECHO: &str = "the desktop does not show where the pointer goes, so nothing was clicked; keep the mouse still \
                       and the game uncovered, and start again";
/// Where a window is tried, in parts of its size. Each is off the window if the scale is taken too small.
const PROBES: [(f64, f64); 4] = [(0.75, 0.7), (0.7, 0.3), (0.3, 0.75), (0.58, 0.55)];

/// The compositor, as far as the pointer needs it.
pub trait Remote {
    fn move_to(&mut self, place: (f64, f64)) -> Result<()>;

    fn move_by(&mut self, step: (f64, f64)) -> Result<()>;

    fn button(&mut self, code: u32, down: bool) -> Result<()>;

    /// The oldest echo not yet taken, if one comes within `limit`.
    fn echo(&mut self, limit: Duration) -> Result<Option<Echo>>;

    fn now(&self) -> Duration;
}

/// What is known of the shared thing before any move.
#[derive(Clone, Debug)]
pub struct Surface {
    pub is_window: bool,
    /// In pixels.
    pub size: (u32, u32),
    /// The portal refuses a place beyond this, even where the compositor counts in pixels.
    pub limit: (f64, f64),
    /// The whole-number scales of the desktop's monitors, and 1, in rising order.
    pub scales: Vec<u32>,
}

/// How many pixels there are to each kind of unit. All three differ between desktops and versions.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scale {
    place: f64,
    step: f64,
    echo: f64,
}

pub struct Pointer {
    surface: Surface,
    scale: Option<Scale>,
    failed_measures: u32,
    /// Where we last put it, or where it has been seen since.
    at: Point,
    /// Our last few targets, whose echoes may still come. Empty while the mouse is the person's.
    trail: VecDeque<Point>,
    last_echo: Option<Point>,
    /// Which way the next nudge goes.
    nudge: f64,
}

impl Pointer {
    pub fn new(surface: Surface) -> Self {
        let at = Point { x: surface.size.0 as i32 / 2, y: surface.size.1 as i32 / 2 };
        Self {
            surface,
            scale: None,
            failed_measures: 0,
            at,
            trail: VecDeque::new(),
            last_echo: None,
            nudge: 1.0,
        }
    }

    /// A window that changes size moves under the pointer, and may have gone to a monitor of another scale.
    pub fn resize(&mut self, size: (u32, u32)) {
        if std::mem::replace(&mut self.surface.size, size) != size {
            self.scale = None;
        }
    }

    pub fn yield_mouse(&mut self) {
        self.trail.clear();
    }

    pub fn position(&mut self, remote: &mut impl Remote) -> Result<Point> {
        while let Some(echo) = remote.echo(Duration::ZERO)? {
            self.last_echo = echo.at;
            if let (Some(at), Some(scale)) = (echo.at, self.scale)
                && !self.is_ours(scale.pixels(at), scale)
            {
                self.at = scale.pixels(at);
                self.trail.clear();
            }
        }
        Ok(self.at)
    }

    fn is_ours(&self, at: Point, scale: Scale) -> bool {
        self.trail.iter().any(|&target| distance(at, target) <= scale.slack())
    }

    /// Whether the latest echo has the pointer on what is shared, and at `to`.
    pub fn rests_at(&mut self, remote: &mut impl Remote, to: Point) -> Result<bool> {
        Ok(self.position(remote)? == to && self.last_echo.is_some() && self.scale.is_some())
    }

    /// Asks for an echo, and says whether the last one was on the window.
    pub fn is_on_the_window(&mut self, remote: &mut impl Remote) -> Result<bool> {
        self.position(remote)?;
        remote.move_by((0.0, 0.0))?;
        Ok(self.last_echo.is_some())
    }

    pub fn move_to(&mut self, remote: &mut impl Remote, to: Point) -> Result<Reach> {
        self.position(remote)?;
        let scale = match self.scale {
            Some(scale) => scale,
            None => {
                self.trail.clear();
                let Some(scale) = self.measure(remote)? else {
                    self.failed_measures += 1;
                    ensure!(self.failed_measures < MOST_MEASURES, NO_ECHO);
                    self.at = to;
                    return Ok(Reach::Covered);
                };
                self.failed_measures = 0;
                *self.scale.insert(scale)
            }
        };
        let (mut stepped, was_ours) = (None, !self.trail.is_empty());
        if was_ours {
            // A relative move keeps what a hand has added meanwhile, where an absolute one would wipe it out.
            let from = self.last_echo.map_or(self.at, |echo| scale.pixels(echo));
            remote.move_by(scale.step_between(from, to))?;
            stepped = self.follow(remote, scale, to, distance(from, to))?;
        }
        let is_there = |at: Option<Point>| at.is_some_and(|at| distance(at, to) <= scale.slack());
        let reach = if is_there(stepped) {
            Reach::Reached
        } else {
            self.trail.extend(stepped);
            let rest = self.jump(remote, scale, to)?;
            match self.follow(remote, scale, to, rest)? {
                None if stepped.is_none() => Reach::Covered,
                at if !was_ours && is_there(at) => Reach::Reached,
                // The edge of the screen stops both kinds of move at the same place.
                Some(at)
                    if !is_there(Some(at))
                        && stepped.is_none_or(|first| distance(first, at) <= scale.slack()) =>
                {
                    self.trail.push_back(at);
                    Reach::OffScreen
                }
                _ => bail!(Stop::Hand),
            }
        };
        self.at = to;
        self.trail.push_back(to);
        self.trail.drain(..self.trail.len().saturating_sub(if reach == Reach::Reached { 1 } else { 3 }));
        Ok(reach)
    }

    /// Sends the pointer to `to` from wherever it is. Returns how much of the way had to be a relative move.
    fn jump(&mut self, remote: &mut impl Remote, scale: Scale, to: Point) -> Result<f64> {
        let place = self.within_limit((f64::from(to.x) / scale.place, f64::from(to.y) / scale.place));
        remote.move_to(place)?;
        let via =
            Point { x: (place.0 * scale.place).round() as i32, y: (place.1 * scale.place).round() as i32 };
        if via != to {
            self.trail.extend(self.trail.front().map(|_| via));
            remote.move_by(scale.step_between(via, to))?;
        }
        Ok(distance(via, to))
    }

    fn within_limit(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (x.min(self.surface.limit.0 - 1.0).max(0.0), y.min(self.surface.limit.1 - 1.0).max(0.0))
    }

    /// Where the pointer comes to rest after a move of `length` to `to`. `None` if not on what is shared.
    fn follow(
        &mut self,
        remote: &mut impl Remote,
        scale: Scale,
        to: Point,
        length: f64,
    ) -> Result<Option<Point>> {
        let is_near = |at: Point| distance(at, to) <= scale.slack() + SCALE_ERROR * length;
        let (trail, was_there) = (self.trail.clone(), self.is_ours(to, scale) || self.trail.is_empty());
        let is_old = |echo: Point| {
            let at = scale.pixels(echo);
            let is_stale = trail.is_empty() || trail.iter().any(|&old| distance(at, old) <= scale.slack());
            is_stale && !is_near(at)
        };
        let Some(first) = self.await_echo(remote, is_old)? else {
            return Ok(self.last_echo.map(|echo| scale.pixels(echo)));
        };
        let at = scale.pixels(first);
        let is_exact = distance(at, to) <= scale.slack();
        // Mutter learns the pointer's place before it works out which window is there. An echo that it sends
        // in between has the new place with the old window, so only the echo of one more move is proof.
        if !is_near(at) || (is_exact && !was_there && !self.surface.is_window) {
            return Ok(Some(at));
        }
        self.nudge = if at.x == to.x { -self.nudge } else { f64::from((to.x - at.x).signum()) };
        let unit = scale.echo / scale.step;
        remote.move_by(if is_exact {
            (self.nudge * unit.ceil(), 0.0)
        } else {
            scale.step_between(at, to)
        })?;
        let second = self.await_echo(remote, |echo| echo == first)?;
        Ok(second.map(|echo| scale.pixels(echo)))
    }

    /// The first echo on what is shared that is not old.
    fn await_echo(
        &mut self,
        remote: &mut impl Remote,
        is_old: impl Fn(Point) -> bool,
    ) -> Result<Option<Point>> {
        let (start, mut empty, mut first_empty) = (remote.now(), 0, Duration::ZERO);
        let ask_again = if self.surface.is_window { ASK_AGAIN } else { ASK_A_MONITOR_AGAIN };
        let mut ask_at = start + ask_again;
        while remote.now() - start < SILENCE {
            match remote.echo(ask_at.saturating_sub(remote.now()))? {
                Some(Echo { at: Some(at) }) => {
                    (self.last_echo, empty) = (Some(at), 0);
                    if !is_old(at) {
                        return Ok(Some(at));
                    }
                }
                Some(Echo { at: None }) => {
                    first_empty = if empty == 0 { remote.now() } else { first_empty };
                    (self.last_echo, empty) = (None, empty + 1);
                    if empty >= COVERED.0 && remote.now() - first_empty >= COVERED.1 {
                        break;
                    }
                }
                None => {}
            }
            if remote.now() >= ask_at {
                remote.move_by((0.0, 0.0))?;
                ask_at = remote.now() + ask_again;
            }
        }
        Ok(None)
    }

    /// The echo of an absolute move to `part` of `extent`, with the place that was sent.
    fn probe(
        &mut self,
        remote: &mut impl Remote,
        part: (f64, f64),
        extent: (f64, f64),
    ) -> Result<Option<Probe>> {
        let sent = self.within_limit(((part.0 * extent.0).round(), (part.1 * extent.1).round()));
        remote.move_to(sent)?;
        // Whatever the scale, the echo lies on the line from the corner through the place that was sent.
        let is_off_the_line = |at: Point| {
            (f64::from(at.x) * sent.1 - f64::from(at.y) * sent.0).abs() > 2.0 * sent.0.hypot(sent.1)
        };
        let before = self.last_echo;
        let mut echo = self.await_echo(remote, |at| Some(at) == before || is_off_the_line(at))?;
        // As in `follow`, the first echo may be about the window that had the pointer before.
        if self.surface.is_window && echo.is_some() {
            remote.move_by((0.0, 0.0))?;
            echo = self.await_echo(remote, is_off_the_line)?;
        }
        let echo = echo.or(self.last_echo.filter(|&at| !is_off_the_line(at)));
        Ok(echo.map(|echo| Probe { sent, echo }))
    }

    /// The size of the window in places, if it has `scale` pixels to each.
    fn extent(&self, scale: u32) -> (f64, f64) {
        let places = |side: u32| f64::from(side) / f64::from(scale);
        (places(self.surface.size.0), places(self.surface.size.1))
    }

    /// The first of [`PROBES`] that is on the window.
    fn probe_window(&mut self, remote: &mut impl Remote, scale: u32) -> Result<Option<Probe>> {
        for part in PROBES {
            if let Some(probe) = self.probe(remote, part, self.extent(scale))? {
                return Ok(Some(probe));
            }
        }
        Ok(None)
    }

    /// The same where echoes count as places do, and the window may end sooner. So may the screen, and then
    /// the pointer stops short.
    fn probe_further(&mut self, remote: &mut impl Remote, scale: u32) -> Result<Option<Probe>> {
        let extent = self.extent(scale);
        for part in PROBES {
            let sent = self.within_limit(((part.0 * extent.0).round(), (part.1 * extent.1).round()));
            let (before, place) = (self.last_echo, Point { x: sent.0 as i32, y: sent.1 as i32 });
            remote.move_to(sent)?;
            if self.await_echo(remote, |at| Some(at) == before)?.is_some_and(|at| distance(at, place) <= 1.0)
            {
                remote.move_by((0.0, 0.0))?;
                if let Some(echo) = self.await_echo(remote, |_| false)? {
                    return Ok(Some(Probe { sent, echo }));
                }
            }
        }
        Ok(None)
    }

    /// `None` if the shared window is covered wherever it is tried.
    fn measure(&mut self, remote: &mut impl Remote) -> Result<Option<Scale>> {
        let largest = self.surface.scales.last().copied().unwrap_or(1);
        let found = if self.surface.is_window {
            self.probe_window(remote, largest)?
        } else {
            self.probe(remote, (0.4, 0.45), self.surface.limit)?
        };
        let Some(mut probe) = found else {
            if self.surface.is_window {
                return Ok(None);
            }
            bail!(NO_ECHO);
        };
        let per_place = rounded(f64::from(probe.echo.x + probe.echo.y) / (probe.sent.0 + probe.sent.1));
        let mut echo = 1.0;
        if self.surface.is_window {
            // That brings it to the front, so that nothing spoils the probes to come.
            remote.button(SPARE_BUTTON, true).and(remote.button(SPARE_BUTTON, false))?;
        }
        // Mutter may count both places and echoes in units of several pixels. Only the window's end shows that.
        if self.surface.is_window && per_place == 1.0 {
            echo = f64::from(largest);
            for scale in self.surface.scales.clone().into_iter().filter(|&scale| scale < largest) {
                if let Some(further) = self.probe_further(remote, scale)? {
                    (probe, echo) = (further, f64::from(scale));
                    break;
                }
            }
        }
        if self.last_echo != Some(probe.echo) && self.probe(remote, (1.0, 1.0), probe.sent)?.is_none() {
            return Ok(None);
        }
        let is_on_the_left = f64::from(probe.echo.x) * echo < f64::from(self.surface.size.0) / 2.0;
        let step =
            f64::from(self.surface.size.0 / (4 * largest)).max(1.0) * if is_on_the_left { 1.0 } else { -1.0 };
        remote.move_by((step, 0.0))?;
        let Some(moved) = self.await_echo(remote, |at| at == probe.echo)? else { return Ok(None) };
        let step = rounded(f64::from(moved.x - probe.echo.x) * echo / step);
        if moved.y != probe.echo.y || step <= 0.0 {
            bail!(Stop::Hand);
        }
        let scale = Scale { place: per_place * echo, step, echo };
        self.trail.push_back(scale.pixels(moved));
        Ok(Some(scale))
    }
}

#[derive(Clone, Copy)]
struct Probe {
    sent: (f64, f64),
    echo: Point,
}

impl Scale {
    fn pixels(self, echo: Point) -> Point {
        let pixels = |units: i32| (f64::from(units) * self.echo).round() as i32;
        Point { x: pixels(echo.x), y: pixels(echo.y) }
    }

    fn step_between(self, from: Point, to: Point) -> (f64, f64) {
        (f64::from(to.x - from.x) / self.step, f64::from(to.y - from.y) / self.step)
    }

    /// How far from its target the pointer may rest, after rounding and a nudge.
    fn slack(self) -> f64 {
        1.0 + self.step.max(self.echo)
    }
}

fn distance(a: Point, b: Point) -> f64 {
    f64::from(a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)))
}

/// Most scales are whole quarters, and are then known better than they can be measured.
fn rounded(scale: f64) -> f64 {
    let quarters = (4.0 * scale).round() / 4.0;
    if (quarters / scale - 1.0).abs() < SCALE_ERROR / 2.0 { quarters } else { scale }
}

#[cfg(test)]
#[path = "pointer_tests.rs"]
mod tests;

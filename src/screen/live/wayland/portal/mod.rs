//! GNOME and Plasma: a window or a monitor that the person shares through the desktop portal.

mod consent;
mod pointer;
mod session;
mod stream;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use self::pointer::{Pointer, Remote, Surface};
use self::session::Session;
use self::stream::{Echo, Feed, Stream};
use super::keys::{MODIFIERS, held, keysym};
use super::link::{Frame, Link, Reach};
use crate::pixels::{Picture, Point, Rect, bounds};
use crate::screen::Keystroke;
use crate::screen::live::signals;
use crate::screen::live::system::{Access, Source};
use crate::screen::live::x11::Overlay;

const FIRST_FRAME: Duration = Duration::from_secs(20);
/// Of a window that stands still, Mutter sends one frame as the stream starts, and that one may be lost.
const CONNECT_AGAIN: Duration = Duration::from_secs(6);
/// The dialog is still fading from the first frames.
const FADING: Duration = Duration::from_millis(500);

pub struct Portal {
    connection: Connection,
    pointer: Pointer,
    source: Source,
    controls: bool,
    /// The shared monitor, in the desktop's own units.
    monitor: Option<Rect>,
    token: Option<String>,
    given: Frame,
    overlay: Option<Overlay>,
}

struct Connection {
    stream: Stream,
    session: Session,
    node: u32,
    opened: Instant,
}

impl Portal {
    /// `scales` has the whole-number scale of each monitor.
    pub fn open(access: Access, mut scales: Vec<u32>, say: &dyn Fn(&str)) -> Result<Self> {
        let mut session = Session::create(access.controls)?;
        let earlier = consent::take(access.controls);
        say(&advice(access, earlier.is_some()));
        let shared = session.start(earlier.as_deref())?;
        let stream = Stream::open(session.open_pipewire()?, shared.node);
        let mut connection = Connection { stream, session, node: shared.node, opened: Instant::now() };
        let given = connection.first_frame()?;
        let size = given.dimensions();
        let (width, height) = shared.size.map_or(size, |(x, y)| (x.unsigned_abs(), y.unsigned_abs()));
        let is_only_monitor = !shared.is_window && scales.len() == 1;
        scales.push(1);
        scales.sort_unstable();
        scales.dedup();
        let limit = (f64::from(width), f64::from(height));
        let (x, y) = shared.position.unwrap_or_default();
        let mut portal = Self {
            connection,
            pointer: Pointer::new(Surface { is_window: shared.is_window, size, limit, scales }),
            source: match (shared.is_window, earlier) {
                (false, _) => Source::Monitor,
                (true, None) => Source::Picked,
                (true, Some(_)) => Source::Remembered,
            },
            controls: access.controls,
            monitor: (!shared.is_window).then_some(Rect::new(x, y, width, height)),
            token: shared.token,
            given,
            overlay: None,
        };
        // Any other choice may be the wrong one, and is asked for again unless it shows a game.
        if is_only_monitor {
            portal.keep_consent();
        }
        if !shared.is_window {
            std::thread::sleep(FADING);
        }
        Ok(portal)
    }

    pub fn forget_consent() {
        drop([true, false].map(consent::take));
    }

    fn latest(&mut self) -> Result<Frame> {
        self.connection.check()?;
        let frame = self.connection.stream.feed().frame.clone().context("the frame was lost")?;
        self.pointer.resize(frame.dimensions());
        Ok(frame)
    }
}

/// What to pick, since the dialog cannot say what it is for.
fn advice(access: Access, was_given: bool) -> String {
    let opening = if was_given { "The desktop may ask" } else { "The desktop will ask" };
    let choice = if access.marks {
        "the monitor that the game is on (a single window gets no marks)"
    } else {
        "the game's window (or its monitor, if no windows are offered)"
    };
    let switch = if access.controls { ", and switch on \"Allow remote interaction\"" } else { "" };
    format!("{opening} what to share. Pick {choice}{switch}. Leave the whole board in view.")
}

impl Connection {
    fn check(&mut self) -> Result<()> {
        self.session.check()?;
        let Some(cause) = self.stream.feed().end.clone() else { return Ok(()) };
        // The stream ends a moment before the session says why.
        std::thread::sleep(FADING);
        self.session.check()?;
        bail!("the desktop sends no more pictures ({cause}); check that PipeWire runs, and start again")
    }

    fn first_frame(&mut self) -> Result<Frame> {
        let mut connected = Instant::now();
        while self.opened.elapsed() < FIRST_FRAME {
            if connected.elapsed() > CONNECT_AGAIN {
                self.stream = Stream::open(self.session.open_pipewire()?, self.node);
                connected = Instant::now();
            }
            let frame =
                self.stream.wait(Duration::from_millis(50), |feed| feed.frame.is_some()).frame.clone();
            if let Some(frame) = frame {
                return Ok(frame);
            }
            signals::check()?;
            self.check()?;
        }
        bail!("no picture came of what was shared; check that it is not minimised, and that PipeWire runs")
    }
}

impl Remote for Connection {
    fn move_to(&mut self, place: (f64, f64)) -> Result<()> {
        self.session.move_to(self.node, place)
    }

    fn move_by(&mut self, step: (f64, f64)) -> Result<()> {
        self.session.move_by(step)
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        self.session.button(code, down)
    }

    fn echo(&mut self, limit: Duration) -> Result<Option<Echo>> {
        signals::check()?;
        self.check()?;
        Ok(self.stream.wait(limit, |feed| !feed.echoes.is_empty()).echoes.pop_front())
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}

impl Link for Portal {
    fn source(&self) -> Source {
        self.source
    }

    fn views(&mut self) -> Result<Vec<Rect>> {
        Ok(vec![bounds(&*self.latest()?)])
    }

    fn frame(&mut self, _: usize) -> Result<Frame> {
        self.given = self.latest()?;
        Ok(Arc::clone(&self.given))
    }

    fn wait_for_frame(&mut self, limit: Duration) -> Result<bool> {
        self.connection.check()?;
        let is_new = |feed: &Feed| feed.frame.as_ref().is_some_and(|frame| !Arc::ptr_eq(frame, &self.given));
        Ok(is_new(&self.connection.stream.wait(limit, is_new)))
    }

    fn pointer(&mut self) -> Result<Point> {
        self.latest()?;
        self.pointer.position(&mut self.connection)
    }

    fn move_pointer(&mut self, to: Point) -> Result<Reach> {
        self.latest()?;
        self.pointer.move_to(&mut self.connection, to)
    }

    /// Echoes and frames come in one queue, so the frame is as new as the move.
    fn move_and_look(&mut self, to: Point, view: usize) -> Result<(Reach, Frame)> {
        Ok((self.move_pointer(to)?, self.frame(view)?))
    }

    /// The frame has brought an echo of its own.
    fn look_again(&mut self, to: Point, view: usize) -> Result<(Reach, Frame)> {
        let frame = self.frame(view)?;
        if self.pointer.rests_at(&mut self.connection, to)? {
            Ok((Reach::Reached, frame))
        } else {
            self.move_and_look(to, view)
        }
    }

    fn is_uncovered(&mut self) -> Result<bool> {
        self.pointer.is_on_the_window(&mut self.connection)
    }

    fn yield_mouse(&mut self) -> Result<()> {
        self.pointer.yield_mouse();
        Ok(())
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        self.connection.session.button(code, down)
    }

    fn type_key(&mut self, stroke: Keystroke) -> Result<()> {
        let modifiers = MODIFIERS.iter().zip(held(stroke)).filter(|(_, is_held)| *is_held);
        let keys: Vec<u32> = modifiers.map(|(key, _)| key.keysym).chain([keysym(stroke.key)]).collect();
        let session = &mut self.connection.session;
        let pressed = keys.iter().try_for_each(|&key| session.key(key, true));
        keys.iter().rev().fold(pressed, |typed, &key| typed.and(session.key(key, false)))
    }

    /// Of all windows, only Xwayland's may choose their place here. A shared window's place is not told.
    fn draw(&mut self, _: usize, marks: Option<&Picture>) -> Result<bool> {
        let Some(monitor) = self.monitor else { return Ok(false) };
        if self.overlay.is_none() {
            self.overlay = Overlay::connect().ok();
        }
        self.overlay.as_mut().map_or(Ok(false), |overlay| overlay.show(monitor, marks))
    }

    fn keep_consent(&mut self) {
        if let Some(token) = self.token.take() {
            consent::keep(self.controls, &token);
        }
    }
}

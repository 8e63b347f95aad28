//! What the server tells us unasked: that the game has drawn or a window has moved, and which keys and buttons went down.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{self, ConnectionExt as _};
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask as Mask};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
};

use super::keyboard::Keyboard;
use super::server::Server;
use crate::screen::Button;
use crate::screen::live::system::Heard;

pub struct Events {
    keyboard: Keyboard,
    heard: Vec<Heard>,
    /// The window being watched and its damage object, on servers that report drawing.
    watched: Option<(u32, u32)>,
    has_drawn: bool,
    has_layout_changed: bool,
    /// The window last clicked, and whether it is one to wait for.
    clicked: Option<(u32, bool)>,
    /// The numbers of the last ping sent, and of the last one answered.
    pings: (u32, u32),
}

impl Events {
    /// Raw key events reach us without a grab, so the shortest tap is heard and the game gets it too.
    pub fn listen(server: &Server) -> Result<Self> {
        let x = &server.x;
        if server.has(xinput::X11_EXTENSION_NAME) {
            x.xinput_xi_query_version(2, 2)?.reply()?;
            let deviceid = xinput::Device::ALL_MASTER.into();
            let mask = vec![Mask::RAW_KEY_PRESS | Mask::RAW_KEY_RELEASE | Mask::RAW_BUTTON_PRESS];
            x.xinput_xi_select_events(server.root, &[xinput::EventMask { deviceid, mask }])?;
        }
        if server.has(damage::X11_EXTENSION_NAME) {
            x.damage_query_version(1, 1)?.reply()?;
        }
        // The answers to pings come with these too.
        let top_levels = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        x.change_window_attributes(server.root, &top_levels)?;
        Ok(Self {
            keyboard: Keyboard::new(server)?,
            heard: Vec::new(),
            watched: None,
            has_drawn: false,
            has_layout_changed: false,
            clicked: None,
            pings: (0, 0),
        })
    }

    fn drain(&mut self, server: &Server) -> Result<()> {
        while let Some(event) = server.x.poll_for_event()? {
            match event {
                Event::DamageNotify(_) => self.has_drawn = true,
                Event::MapNotify(_)
                | Event::ConfigureNotify(_)
                | Event::CirculateNotify(_)
                | Event::UnmapNotify(_)
                | Event::DestroyNotify(_)
                | Event::GravityNotify(_)
                | Event::ReparentNotify(_) => self.has_layout_changed = true,
                Event::PropertyNotify(change) => {
                    self.has_layout_changed |= change.atom == server.atoms._NET_WM_STATE
                }
                Event::ClientMessage(message) if message.data.as_data32()[0] == server.atoms._NET_WM_PING => {
                    self.pings.1 = message.data.as_data32()[1];
                }
                Event::XinputRawKeyPress(key) => {
                    self.heard.extend(self.keyboard.press(key.detail).map(Heard::Key));
                }
                Event::XinputRawKeyRelease(key) => self.keyboard.release(key.detail),
                Event::XinputRawButtonPress(press) => {
                    let buttons = [(1, Button::Left), (2, Button::Middle), (3, Button::Right)];
                    let button = buttons.into_iter().find(|&(number, _)| number == press.detail);
                    self.heard.extend(button.map(|(_, button)| Heard::Click(button)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn heard(&mut self, server: &Server) -> Result<Vec<Heard>> {
        self.drain(server)?;
        Ok(std::mem::take(&mut self.heard))
    }

    /// Has the server tell of changes to `window` too, and not only to the frame around it.
    pub fn follow(&self, server: &Server, window: u32) -> Result<()> {
        let changes = EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        server.x.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(changes))?;
        Ok(())
    }

    /// Whether a window has come, gone or moved since the last call.
    pub fn has_layout_changed(&mut self, server: &Server) -> Result<bool> {
        self.drain(server)?;
        Ok(std::mem::take(&mut self.has_layout_changed))
    }

    /// Called before each capture: only what `window` draws from now on is news.
    pub fn forget_drawing(&mut self, server: &Server, window: u32) -> Result<()> {
        self.drain(server)?;
        self.has_drawn = false;
        match self.watched {
            Some((watched, damage)) if watched == window => {
                server.x.damage_subtract(damage, x11rb::NONE, x11rb::NONE)?;
            }
            _ if server.has(damage::X11_EXTENSION_NAME) => {
                if let Some((_, damage)) = self.watched {
                    server.x.damage_destroy(damage)?;
                }
                let damage = server.x.generate_id()?;
                server.x.damage_create(damage, window, damage::ReportLevel::NON_EMPTY)?;
                self.watched = Some((window, damage));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn wait_for_drawing(&mut self, server: &Server, limit: Duration) -> Result<bool> {
        self.wait(server, limit, |events| events.has_drawn)?;
        Ok(std::mem::take(&mut self.has_drawn) || self.watched.is_none())
    }

    /// Other programs take a click's place from the event, and may fall behind with no harm. Wine answers
    /// a ping when it reads its events, which it does between tasks: the first answer says that it has the
    /// press, and the second that it is done with it.
    pub fn let_catch_up(&mut self, server: &Server, window: u32) -> Result<()> {
        /// Both waits together stay short of a long press.
        const PATIENCE: Duration = Duration::from_millis(100);
        if self.clicked.is_none_or(|(last, _)| last != window) {
            let is_wine =
                server.text(window, AtomEnum::WM_CLASS)?.is_some_and(|class| class.ends_with(".exe\0"));
            self.clicked = Some((window, is_wine));
        }
        for _ in 0..if self.clicked == Some((window, true)) { 2 } else { 0 } {
            self.pings.0 = self.pings.0.wrapping_add(1);
            let words = [server.atoms._NET_WM_PING, self.pings.0, window, 0, 0];
            let ping = ClientMessageEvent::new(32, window, server.atoms.WM_PROTOCOLS, words);
            server.x.send_event(false, window, EventMask::NO_EVENT, ping)?;
            self.wait(server, PATIENCE, |events| events.pings.0 == events.pings.1)?;
        }
        Ok(())
    }

    fn wait(&mut self, server: &Server, limit: Duration, is_done: fn(&Self) -> bool) -> Result<()> {
        let deadline = Instant::now() + limit;
        server.x.flush()?;
        loop {
            self.drain(server)?;
            let left = deadline.saturating_duration_since(Instant::now());
            if is_done(self) || left.is_zero() {
                return Ok(());
            }
            // A signal ends the poll early with an error, and the loop goes round.
            let _ =
                poll(&mut [PollFd::new(server.x.stream(), PollFlags::IN)], Some(&Timespec::try_from(left)?));
        }
    }
}

//! X11. xcap connects anew for each picture and enigo waits twice for the server at each event, so the
//! calls made for every click and look go straight to the server.

mod capture;
mod events;
mod keyboard;
mod layout;
mod marks;
mod pointer;
mod server;
mod windows;

use std::time::Duration;

use anyhow::Result;

use self::capture::Capture;
use self::events::Events;
use self::layout::Layout;
use self::marks::Marks;
pub use self::marks::Overlay;
use self::server::Server;
use self::windows::Windows;
use super::input::{Input, physical};
use super::system::{Aim, Arrival, Heard, InFront, Place, System, Window, WindowId};
use crate::pixels::{Picture, Point, Rect};
use crate::screen::{Button, Keystroke};

struct X11 {
    server: Server,
    windows: Windows,
    events: Events,
    capture: Capture,
    marks: Marks,
    input: Input,
    swapped_buttons: bool,
    layout: Layout,
}

/// `None` if the server is Xwayland, which knows nothing of Wayland's own windows.
pub fn connect() -> Result<Option<Box<dyn System>>> {
    let server = Server::connect()?;
    if server.is_xwayland() {
        return Ok(None);
    }
    Ok(Some(Box::new(X11 {
        windows: Windows::default(),
        events: Events::listen(&server)?,
        capture: Capture::default(),
        marks: Marks::default(),
        input: Input::default(),
        swapped_buttons: pointer::buttons_are_swapped(&server)?,
        layout: Layout::default(),
        server,
    })))
}

/// X11's ids have 32 bits. A longer one becomes 0, which is no window.
fn xid(id: WindowId) -> u32 {
    u32::try_from(id).unwrap_or(x11rb::NONE)
}

impl System for X11 {
    fn windows(&mut self) -> Result<Vec<Window>> {
        windows::list(&self.server)
    }

    fn window(&mut self, id: WindowId) -> Result<Option<Window>> {
        windows::describe(&self.server, xid(id))
    }

    fn place(&mut self, id: WindowId) -> Result<Place> {
        self.layout.place(&self.server, &mut self.events, xid(id))
    }

    fn window_at(&mut self, point: Point) -> Result<Option<WindowId>> {
        Ok(self.windows.at(&self.server, point)?.map(u64::from))
    }

    fn in_front_of(&mut self, id: WindowId) -> Result<Vec<InFront>> {
        self.layout.in_front(&self.server, &mut self.events, &mut self.windows, xid(id))
    }

    fn monitors(&mut self) -> Result<Vec<Rect>> {
        self.server.monitors()
    }

    fn capture(&mut self, window: Option<(WindowId, Rect)>, area: Rect) -> Result<Picture> {
        let Some((id, bounds)) = window else {
            return self.capture.take(&self.server, self.server.root, area);
        };
        self.events.forget_drawing(&self.server, xid(id))?;
        self.capture.take(&self.server, xid(id), Rect { x: area.x - bounds.x, y: area.y - bounds.y, ..area })
    }

    fn wait_for_drawing(&mut self, _: WindowId, limit: Duration) -> Result<bool> {
        self.events.wait_for_drawing(&self.server, limit)
    }

    fn pointer(&mut self) -> Result<Point> {
        pointer::position(&self.server)
    }

    fn move_pointer(&mut self, from: Point, to: Point) -> Result<()> {
        pointer::shift(&mut self.input, from, to)
    }

    fn approach(&mut self, from: Point, to: Point, id: WindowId) -> Result<Arrival> {
        let (pointer, top) = pointer::approach(&self.server, from, to)?;
        let beneath = top.map(|top| self.windows.client_in(&self.server, top)).transpose()?;
        Ok(Arrival { pointer, beneath: beneath.map(u64::from), place: self.place(id)? })
    }

    fn press(&mut self, button: Button) -> Result<()> {
        pointer::press(&self.server, physical(button, self.swapped_buttons))
    }

    fn let_catch_up(&mut self, id: WindowId) -> Result<()> {
        self.events.let_catch_up(&self.server, xid(id))
    }

    fn release(&mut self, button: Button) -> Result<()> {
        self.input.button(button, self.swapped_buttons, enigo::Direction::Release)
    }

    fn release_if(&mut self, button: Button, aim: Aim) -> Result<bool> {
        let holds =
            |at| Ok(aim.holds(self.layout.place(&self.server, &mut self.events, xid(aim.window))?, at));
        pointer::release_if(&self.server, physical(button, self.swapped_buttons), holds)
    }

    fn type_key(&mut self, stroke: Keystroke) -> Result<()> {
        self.input.type_key(stroke)
    }

    fn heard(&mut self) -> Result<Vec<Heard>> {
        self.events.heard(&self.server)
    }

    fn focused(&mut self) -> Result<Option<WindowId>> {
        Ok(self.windows.focused(&self.server)?.map(u64::from))
    }

    fn activate(&mut self, id: WindowId) -> Result<()> {
        windows::activate(&self.server, xid(id))
    }

    fn ask_to_close(&mut self, id: WindowId) -> Result<()> {
        windows::ask_to_close(&self.server, xid(id))
    }

    fn show_marks(&mut self, over: WindowId, marks: Option<(&Picture, Point)>) -> Result<bool> {
        self.marks.show(&self.server, Some(xid(over)), marks)
    }

    fn input_obstacle(&mut self) -> Option<String> {
        (!self.server.has("XTEST")).then(|| {
            "this X server takes no input from programs; start it with the XTEST extension".to_owned()
        })
    }

    fn name(&self) -> String {
        "X11".to_owned()
    }
}

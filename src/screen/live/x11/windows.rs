//! Which windows there are, where, and in what order. A program's window, the client, usually sits in a
//! frame that the window manager owns.

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, EventMask, InputFocus, MapState,
    StackMode,
};

use super::server::{Server, unless_gone};
use crate::pixels::{Point, Rect};
use crate::screen::live::system::{InFront, Place, Window};

/// Window managers nest a client at most this deep in its frame.
const FRAME_DEPTH: usize = 3;
/// A dialog's dialog is the game's too.
const DIALOG_DEPTH: usize = 3;

pub fn list(server: &Server) -> Result<Vec<Window>> {
    let mut ids = server.numbers(server.root, server.atoms._NET_CLIENT_LIST_STACKING)?;
    let managed = !ids.is_empty() || has_manager(server)?;
    if !managed {
        ids = server
            .children(server.root)?
            .into_iter()
            .map(|top| client_in(server, top))
            .collect::<Result<_>>()?;
    }
    let mut windows = Vec::new();
    for id in ids.into_iter().rev() {
        windows.extend(describe(server, id)?.filter(|window| managed || !window.minimised));
    }
    Ok(windows)
}

fn has_manager(server: &Server) -> Result<bool> {
    Ok(server.property(server.root, server.atoms._NET_SUPPORTING_WM_CHECK)?.is_some())
}

pub fn describe(server: &Server, id: u32) -> Result<Option<Window>> {
    let (bounds, minimised) = match place(server, id)? {
        Place::Shown(bounds) => (bounds, false),
        Place::Minimised => (Rect::default(), true),
        Place::Closed => return Ok(None),
    };
    let title = match server.text(id, server.atoms._NET_WM_NAME)? {
        Some(title) => title,
        None => server.text(id, AtomEnum::WM_NAME)?.unwrap_or_default(),
    };
    let class = server.text(id, AtomEnum::WM_CLASS)?.unwrap_or_default();
    Ok(Some(Window {
        id: id.into(),
        title,
        app: class.trim_end_matches('\0').rsplit('\0').next().unwrap_or_default().to_owned(),
        pid: server.numbers(id, server.atoms._NET_WM_PID)?.first().copied(),
        bounds,
        minimised,
        is_dialog: !server.numbers(id, AtomEnum::WM_TRANSIENT_FOR)?.is_empty(),
    }))
}

/// In one round trip.
pub fn place(server: &Server, id: u32) -> Result<Place> {
    let x = &server.x;
    let attributes = x.get_window_attributes(id)?;
    let size = x.get_geometry(id)?;
    let corner = x.translate_coordinates(id, server.root, 0, 0)?;
    let state = x.get_property(false, id, server.atoms._NET_WM_STATE, AtomEnum::ATOM, 0, 32)?;
    let (Some(attributes), Some(size), Some(corner), Some(state)) = (
        unless_gone(attributes.reply())?,
        unless_gone(size.reply())?,
        unless_gone(corner.reply())?,
        unless_gone(state.reply())?,
    ) else {
        return Ok(Place::Closed);
    };
    // Compositing window managers keep a minimised window mapped, to draw its thumbnail.
    let hidden =
        state.value32().is_some_and(|mut atoms| atoms.any(|atom| atom == server.atoms._NET_WM_STATE_HIDDEN));
    Ok(if attributes.map_state != MapState::VIEWABLE || hidden {
        Place::Minimised
    } else {
        Place::Shown(Rect::new(
            corner.dst_x.into(),
            corner.dst_y.into(),
            size.width.into(),
            size.height.into(),
        ))
    })
}

/// The client in the top-level window `top`, or `top` itself when it is no frame.
fn client_in(server: &Server, top: u32) -> Result<u32> {
    let mut level = vec![top];
    for _ in 0..=FRAME_DEPTH {
        let mut below = Vec::new();
        for window in level {
            if server.property(window, server.atoms.WM_STATE)?.is_some() {
                return Ok(window);
            }
            below.extend(server.children(window)?);
        }
        level = below;
    }
    Ok(top)
}

fn top_of(server: &Server, mut window: u32) -> Result<Option<u32>> {
    loop {
        match unless_gone(server.x.query_tree(window)?.reply())? {
            Some(tree) if tree.parent == server.root => return Ok(Some(window)),
            Some(tree) if tree.parent != x11rb::NONE => window = tree.parent,
            _ => return Ok(None),
        }
    }
}

fn is_dialog_of(server: &Server, mut window: u32, owner: u32) -> Result<bool> {
    for _ in 0..DIALOG_DEPTH {
        match server.numbers(window, AtomEnum::WM_TRANSIENT_FOR)?.first() {
            Some(&parent) if parent == owner => return Ok(true),
            Some(&parent) => window = parent,
            None => break,
        }
    }
    Ok(false)
}

/// Remembers the frame of the game's window, which nearly every question is about.
#[derive(Default)]
pub struct Windows {
    game: Option<(u32, u32)>,
}

impl Windows {
    pub fn client_in(&self, server: &Server, top: u32) -> Result<u32> {
        match self.game {
            Some((frame, client)) if frame == top => Ok(client),
            _ => client_in(server, top),
        }
    }

    pub fn at(&self, server: &Server, point: Point) -> Result<Option<u32>> {
        let (Ok(x), Ok(y)) = (i16::try_from(point.x), i16::try_from(point.y)) else { return Ok(None) };
        // The server answers with the window that takes input there, so shapes count.
        let top = server.x.translate_coordinates(server.root, server.root, x, y)?.reply()?.child;
        (top != x11rb::NONE).then(|| self.client_in(server, top)).transpose()
    }

    pub fn focused(&self, server: &Server) -> Result<Option<u32>> {
        let focus = server.x.get_input_focus()?.reply()?.focus;
        top_of(server, focus)?.map(|top| self.client_in(server, top)).transpose()
    }

    pub fn in_front_of(&mut self, server: &Server, id: u32) -> Result<Vec<InFront>> {
        let tops = server.children(server.root)?;
        if !self.game.is_some_and(|(frame, client)| client == id && tops.contains(&frame)) {
            self.game = top_of(server, id)?.map(|frame| (frame, id));
        }
        let Some((frame, _)) = self.game else { return Ok(Vec::new()) };
        let mut asked = Vec::new();
        for &top in tops.iter().skip_while(|&&top| top != frame).skip(1) {
            asked.push((top, server.x.get_window_attributes(top)?, server.x.get_geometry(top)?));
        }
        let mut found = Vec::new();
        for (top, attributes, size) in asked {
            if let (Some(attributes), Some(size)) =
                (unless_gone(attributes.reply())?, unless_gone(size.reply())?)
                && attributes.map_state == MapState::VIEWABLE
            {
                let client = if attributes.override_redirect && server.children(top)?.is_empty() {
                    top
                } else {
                    client_in(server, top)?
                };
                let outer = |inner: u16| u32::from(inner) + 2 * u32::from(size.border_width);
                // Menus and tooltips name their owner too, but no window manager takes them in.
                let is_dialog =
                    is_dialog_of(server, client, id)? && (client != top || !attributes.override_redirect);
                let bounds = Rect::new(size.x.into(), size.y.into(), outer(size.width), outer(size.height));
                found.push(InFront { id: client.into(), bounds, is_dialog });
            }
        }
        Ok(found)
    }
}

pub fn activate(server: &Server, id: u32) -> Result<()> {
    /// Says that the request comes straight from the person, as a task bar's does.
    const FROM_A_PAGER: u32 = 2;
    if has_manager(server)? {
        let request =
            ClientMessageEvent::new(32, id, server.atoms._NET_ACTIVE_WINDOW, [FROM_A_PAGER, 0, 0, 0, 0]);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        server.x.send_event(false, server.root, to_manager, request)?;
    } else {
        server.x.configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        server.x.set_input_focus(InputFocus::POINTER_ROOT, id, x11rb::CURRENT_TIME)?;
    }
    Ok(server.x.flush()?)
}

/// Sent to the program itself: a window manager would kill one that does not answer.
pub fn ask_to_close(server: &Server, id: u32) -> Result<()> {
    let request = ClientMessageEvent::new(
        32,
        id,
        server.atoms.WM_PROTOCOLS,
        [server.atoms.WM_DELETE_WINDOW, 0, 0, 0, 0],
    );
    server.x.send_event(false, id, EventMask::NO_EVENT, request)?;
    Ok(server.x.flush()?)
}

//! Clicks that land where they were aimed, however fast they follow one another.

use std::thread::{sleep, yield_now};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use enigo::{Coordinate, Mouse};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::server::Server;
use crate::pixels::Point;
use crate::screen::live::input::Input;

/// How long a window manager may sit on a press before we go on without knowing.
const DELIVERY: Duration = Duration::from_secs(2);
/// An idle window manager answers within this time, which is shorter than a sleep.
const PROMPT: Duration = Duration::from_micros(300);

pub fn position(server: &Server) -> Result<Point> {
    let reply = server.x.query_pointer(server.root)?.reply()?;
    Ok(Point { x: reply.root_x.into(), y: reply.root_y.into() })
}

pub fn buttons_are_swapped(server: &Server) -> Result<bool> {
    Ok(server.x.get_pointer_mapping()?.reply()?.map.first() == Some(&3))
}

/// The move is relative, so that one made by hand at the same moment is not wiped out, and gets noticed.
pub fn shift(input: &mut Input, from: Point, to: Point) -> Result<()> {
    input
        .enigo()?
        .move_mouse(to.x - from.x, to.y - from.y, Coordinate::Rel)
        .context("cannot move the pointer")
}

/// Like [`shift`], and in the same round trip gives the pointer's place and the top-level window there.
pub fn approach(server: &Server, from: Point, to: Point) -> Result<(Point, Option<u32>)> {
    step(server, i16::try_from(to.x - from.x)?, i16::try_from(to.y - from.y)?)?;
    let reply = server.x.query_pointer(server.root)?.reply()?;
    let top = Some(reply.child).filter(|&top| top != x11rb::NONE);
    Ok((Point { x: reply.root_x.into(), y: reply.root_y.into() }, top))
}

fn step(server: &Server, x: i16, y: i16) -> Result<()> {
    const RELATIVE: u8 = 1;
    server.x.xtest_fake_input(MOTION_NOTIFY_EVENT, RELATIVE, x11rb::CURRENT_TIME, x11rb::NONE, x, y, 0)?;
    Ok(())
}

fn send_button(server: &Server, event: u8, button: enigo::Button) -> Result<()> {
    let number = match button {
        enigo::Button::Middle => 2,
        enigo::Button::Right => 3,
        _ => 1,
    };
    server.x.xtest_fake_input(event, number, x11rb::CURRENT_TIME, server.root, 0, 0, 0)?;
    Ok(())
}

/// A click-to-focus window manager freezes the pointer at each press, and then replays the press at
/// wherever the pointer has been sent meanwhile. A move of one pixel shows only once it has done so.
pub fn press(server: &Server, button: enigo::Button) -> Result<()> {
    send_button(server, BUTTON_PRESS_EVENT, button)?;
    let before = server.x.query_pointer(server.root)?;
    step(server, -1, 0)?;
    let (mut now, before, start) = (position(server)?, before.reply()?, Instant::now());
    while now.x == i32::from(before.root_x) && start.elapsed() < DELIVERY {
        if start.elapsed() < PROMPT {
            yield_now();
        } else {
            sleep(PROMPT / 2);
        }
        now = position(server)?;
    }
    Ok(())
}

/// The server serves nobody else between the check and the release, so no window can move in between.
pub fn release_if(
    server: &Server,
    button: enigo::Button,
    holds: impl FnOnce(Point) -> Result<bool>,
) -> Result<bool> {
    server.x.grab_server()?;
    let released = position(server).and_then(holds).and_then(|holds| {
        holds.then(|| send_button(server, BUTTON_RELEASE_EVENT, button)).transpose().map(|_| holds)
    });
    server.x.ungrab_server()?;
    server.x.flush()?;
    released
}

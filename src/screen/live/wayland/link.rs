//! What the two ways into a Wayland desktop have in common. Places are in the pixels of its frames.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::pixels::{Picture, Point, Rect};
use crate::screen::live::system::Source;
use crate::screen::{Button, Keystroke};

pub type Frame = Arc<Picture>;

/// Whether the pointer came to rest on the shared window. On a monitor it always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Reached,
    Covered,
    OffScreen,
}

pub trait Link {
    fn source(&self) -> Source;

    /// Where each monitor lies, or else the shared window.
    fn views(&mut self) -> Result<Vec<Rect>>;

    /// The latest frame of one of the [`Link::views`].
    fn frame(&mut self, view: usize) -> Result<Frame>;

    /// True as soon as there is a frame that [`Link::frame`] has not given yet.
    fn wait_for_frame(&mut self, limit: Duration) -> Result<bool>;

    /// Readies the mouse and the keyboard, so that programs know of them before their first event.
    fn plug_in(&mut self) -> Result<()> {
        Ok(())
    }

    /// Where we last put the pointer, unless it has since been seen elsewhere.
    fn pointer(&mut self) -> Result<Point>;

    fn move_pointer(&mut self, to: Point) -> Result<Reach>;

    /// Moves the pointer, and gives a frame of `view` that is no older than this call.
    fn move_and_look(&mut self, to: Point, view: usize) -> Result<(Reach, Frame)>;

    /// Like [`Link::move_and_look`] for a pointer that has just reached `to`, once there is a new frame.
    fn look_again(&mut self, to: Point, view: usize) -> Result<(Reach, Frame)> {
        self.move_and_look(to, view)
    }

    /// Whether the window that was in the pointer's way has gone. The pointer stays where it is.
    fn is_uncovered(&mut self) -> Result<bool>;

    /// Until the next move, the mouse is the person's.
    fn yield_mouse(&mut self) -> Result<()>;

    /// `code` is one of Linux's `BTN_` codes.
    fn button(&mut self, code: u32, down: bool) -> Result<()>;

    fn type_key(&mut self, stroke: Keystroke) -> Result<()>;

    /// Lays a picture of the size of `view` over it, or takes it away. False where that cannot be done.
    fn draw(&mut self, view: usize, marks: Option<&Picture>) -> Result<bool>;

    /// What was shared has turned out to show a game.
    fn keep_consent(&mut self) {}
}

/// `BTN_TASK`. Desktops raise and focus a window for any button, and programs have no use for this one.
pub const SPARE_BUTTON: u32 = 0x117;

pub fn code_of(button: Button) -> u32 {
    match button {
        Button::Left => 0x110,
        Button::Right => 0x111,
        Button::Middle => 0x112,
    }
}

/// How the four bytes of a pixel lie in a compositor's buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Bgrx,
    Rgbx,
    /// Ten bits a colour, in a little-endian word with blue lowest.
    Bgr10,
    Rgb10,
}

/// The pixels within `crop`. `None` if the buffer is too short for it.
pub fn decode(bytes: &[u8], stride: usize, crop: Rect, layout: Layout) -> Option<Picture> {
    let (left, top) = (usize::try_from(crop.x).ok()?, usize::try_from(crop.y).ok()?);
    let rows = top..top + crop.height as usize;
    let row = |y: usize| bytes.get(y * stride + 4 * left..)?.as_chunks().0.get(..crop.width as usize);
    let rows: Vec<&[[u8; 4]]> = rows.map(row).collect::<Option<_>>()?;
    let narrow = |word: u32| (word >> 2 & 0xff) | (word >> 4 & 0xff00) | (word >> 6 & 0xff_0000);
    let swap = |word: u32| (word & 0xff00) | (word >> 16 & 0xff) | (word & 0xff) << 16;
    let pixels = match layout {
        Layout::Bgrx => convert(&rows, swap),
        Layout::Rgbx => convert(&rows, |word| word),
        Layout::Bgr10 => convert(&rows, |word| swap(narrow(word))),
        Layout::Rgb10 => convert(&rows, narrow),
    };
    Picture::from_raw(crop.width, crop.height, pixels).filter(|picture| !picture.is_empty())
}

fn convert(rows: &[&[[u8; 4]]], to_rgb: impl Fn(u32) -> u32) -> Vec<u8> {
    let mut pixels = Vec::with_capacity(rows.iter().map(|row| row.len()).sum());
    for row in rows {
        pixels
            .extend(row.iter().map(|&pixel| (to_rgb(u32::from_le_bytes(pixel)) | 0xff00_0000).to_le_bytes()));
    }
    pixels.into_flattened()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_the_same_colour_from_a_padded_and_cropped_buffer() {
        let (red, green, blue) = (200_u32, 100_u32, 50_u32);
        for (layout, word) in [
            (Layout::Bgrx, red << 16 | green << 8 | blue),
            (Layout::Rgbx, blue << 16 | green << 8 | red),
            (Layout::Bgr10, red << 22 | green << 12 | blue << 2),
            (Layout::Rgb10, blue << 22 | green << 12 | red << 2),
        ] {
            let mut bytes = [0; 24];
            bytes[16..20].copy_from_slice(&word.to_le_bytes());
            let picture = decode(&bytes, 12, Rect::new(1, 1, 1, 1), layout).unwrap();
            assert_eq!(picture.into_raw(), [200, 100, 50, 255], "{layout:?}");
            assert_eq!(decode(&bytes, 12, Rect::new(1, 1, 1, 2), layout), None);
        }
    }
}

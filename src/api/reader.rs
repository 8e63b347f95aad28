//! Reading a game frame after frame.

use std::fmt;

use super::board::Board;
use super::error::Error;
use crate::games::Follower;
use crate::pixels::{Picture, load};
use crate::vision::Skins;

/// Follows one game through the frames of its window. It finds the board once, and then reads only the
/// cells that changed, for as long as the board stays where it is.
///
/// ```no_run
/// # fn next_frame() -> (u32, u32, Vec<u8>) { (0, 0, Vec::new()) }
/// let mut reader = defuse::Reader::new();
/// loop {
///     let (width, height, pixels) = next_frame();
///     match reader.read_rgba(width, height, &pixels) {
///         Ok(board) => println!("{board}"),
///         Err(error) if error.kind() == defuse::ErrorKind::LookAgain => continue,
///         Err(error) => return Err(error),
///     }
/// }
/// # Ok::<(), defuse::Error>(())
/// ```
pub struct Reader {
    skins: Skins,
    follower: Follower,
    /// The last frame that was read whole, with the board of the latest.
    frame: Picture,
}

impl Reader {
    /// A reader that has seen no frame yet. It knows the built-in skins only.
    pub fn new() -> Self {
        Self { skins: Skins::built_in(), follower: Follower::default(), frame: Picture::default() }
    }

    /// The board in the next frame: red, green, blue and alpha, row by row.
    pub fn read_rgba(&mut self, width: u32, height: u32, pixels: &[u8]) -> Result<Board, Error> {
        let is_same_size = (width, height) == self.frame.dimensions() && pixels.len() == self.frame.len();
        if let Some(area) = self.follower.area().filter(|_| is_same_size) {
            load::refresh_from_rgba(&mut self.frame, pixels, area);
            if let Some(sight) = self.follower.look_within_area(&self.frame) {
                return Ok(Board::seen(&sight));
            }
        }
        self.frame = load::from_rgba(width, height, pixels.to_vec()).map_err(Error::bad_input)?;
        Ok(Board::seen(&self.follower.look(&self.frame, &self.skins).map_err(Error::unseen)?))
    }
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

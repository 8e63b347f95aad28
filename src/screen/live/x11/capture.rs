//! Pictures of part of a window, through shared memory where the server offers it.

use std::fs::File;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, bail};
use x11rb::connection::Connection;
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder};

use super::server::Server;
use crate::pixels::{Picture, Rect};

struct Segment {
    id: u32,
    file: File,
    size: usize,
}

#[derive(Default)]
pub struct Capture {
    segment: Option<Segment>,
    /// A server on another machine cannot share memory.
    cannot_share: bool,
}

impl Capture {
    pub fn take(&mut self, server: &Server, drawable: u32, area: Rect) -> Result<Picture> {
        let (x, y) = (i16::try_from(area.x)?, i16::try_from(area.y)?);
        let (width, height) = (u16::try_from(area.width)?, u16::try_from(area.height)?);
        let size = usize::from(width) * usize::from(height) * 4;
        let format = ImageFormat::Z_PIXMAP;
        let failed = "cannot take a picture of the window; `defuse doctor` says why";
        let (depth, mut bytes) = if let Some(segment) = self.segment(server, size) {
            let request =
                server.x.shm_get_image(drawable, x, y, width, height, !0, format.into(), segment.id, 0)?;
            let depth = request.reply().context(failed)?.depth;
            let mut bytes = vec![0; size];
            segment.file.read_exact_at(&mut bytes, 0)?;
            (depth, bytes)
        } else {
            let reply =
                server.x.get_image(format, drawable, x, y, width, height, !0)?.reply().context(failed)?;
            (reply.depth, reply.data)
        };
        if !matches!(depth, 24 | 32) || server.x.setup().image_byte_order != ImageOrder::LSB_FIRST {
            bail!("the display has {depth} bits a pixel in an order that defuse does not read; set it to 24");
        }
        for pixel in bytes.as_chunks_mut::<4>().0 {
            let word = u32::from_le_bytes(*pixel);
            *pixel = ((word & 0xff00) | (word >> 16 & 0xff) | word << 16 | 0xff00_0000).to_le_bytes();
        }
        Picture::from_raw(area.width, area.height, bytes).context(failed)
    }

    fn segment(&mut self, server: &Server, size: usize) -> Option<&Segment> {
        if !self.cannot_share && self.segment.as_ref().is_none_or(|segment| segment.size < size) {
            if let Some(old) = self.segment.take() {
                let _ = server.x.shm_detach(old.id);
            }
            self.segment = share(server, size).ok();
            self.cannot_share = self.segment.is_none();
        }
        self.segment.as_ref()
    }
}

fn share(server: &Server, size: usize) -> Result<Segment> {
    let id = server.x.generate_id()?;
    let reply = server.x.shm_create_segment(id, u32::try_from(size)?, false)?.reply()?;
    Ok(Segment { id, file: File::from(reply.shm_fd), size })
}

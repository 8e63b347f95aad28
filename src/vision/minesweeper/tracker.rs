//! Follows one board from frame to frame, reading only the cells whose pixels changed.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use super::clusters::{ClusterId, Clusters};
use super::decode::{Motion, decode};
use super::reading::Reading;
use super::scorer::{Scene, score};
use super::skin_match::SkinTemplates;
use crate::grid::{Grid, Pos};
use crate::minesweeper::{OpenEdges, Tile};
use crate::pixels::{self, Picture, Rect};
use crate::vision::glyph::Symbol;
use crate::vision::lattice::GridLines;
use crate::vision::{SkinGame, Skins};

/// Animations show new clusters without end. Past this many more than the board has cells, the tracker
/// starts again from its first frame.
const SPARE_CLUSTERS: usize = 600;
/// The same for the exact pictures that lead to clusters without any matching.
const SPARE_PICTURES: usize = 4096;
/// So many cells may be unread on a board that nothing but the pointer covers.
const UNDER_A_POINTER: usize = 2;

pub struct Tracker {
    lines: GridLines,
    open_edges: OpenEdges,
    skin: Option<SkinTemplates>,
    /// The last frame's bytes, for the rows and columns of `area`.
    pixels: Vec<u8>,
    area: Rect,
    size: (u32, u32),
    clusters: Clusters,
    cluster_of_picture: HashMap<u64, ClusterId>,
    cells: Grid<ClusterId>,
    /// For each cluster, the tile that the skin gives it or that it was read as in an earlier frame.
    known: Vec<Option<Tile>>,
    /// A cell's picture and its tile for each cluster of the first frame.
    lessons: Vec<(Picture, Tile)>,
    /// The clusters before this one are those of the lessons.
    taught: usize,
    tiles: Grid<Option<Tile>>,
    unreadable: Grid<Option<Tile>>,
}

impl Tracker {
    /// Starts from a frame and its reading.
    pub fn new(picture: &Picture, reading: &Reading, skins: &Skins) -> Self {
        let lines = reading.grid_lines;
        let skin = reading.skin.as_ref().and_then(|name| skins.named(SkinGame::Minesweeper, name));
        let mut tracker = Self {
            lines,
            open_edges: reading.open_edges,
            skin: skin.map(SkinTemplates::new),
            pixels: Vec::new(),
            area: lines.bounds().intersection(pixels::bounds(picture)).unwrap_or_default(),
            size: picture.dimensions(),
            clusters: Clusters::default(),
            cluster_of_picture: HashMap::new(),
            cells: Grid::filled(lines.cols, lines.rows, 0),
            known: Vec::new(),
            lessons: Vec::new(),
            taught: 0,
            tiles: reading.board.map(|&tile| (tile != Tile::Unread).then_some(tile)),
            unreadable: Grid::filled(lines.cols, lines.rows, None),
        };
        tracker.reread(picture);
        tracker.remember();
        let mut waiting = tracker.known.clone();
        for (pos, &cluster) in tracker.cells.iter() {
            let tile = waiting[cluster].take().filter(|_| tracker.lessons.len() < SPARE_CLUSTERS);
            tracker.lessons.extend(tile.map(|tile| (pixels::cut(picture, lines.cell(pos)), tile)));
        }
        tracker.taught = tracker.known.len();
        tracker
    }

    /// The tiles in a later frame, in which the board lies where it did. `None` is a cell in doubt, and
    /// all are in doubt in a frame of another size.
    pub fn look(&mut self, picture: &Picture) -> &Grid<Option<Tile>> {
        if picture.dimensions() != self.size {
            return &self.unreadable;
        }
        if self.known.len() > self.taught + self.cells.cells().len() + SPARE_CLUSTERS {
            self.forget();
        }
        if self.reread(picture) {
            self.relabel();
        }
        &self.tiles
    }

    /// How many clusters the tracker holds, which is what its memory grows with.
    #[cfg(feature = "internals")]
    pub fn clusters_kept(&self) -> usize {
        self.known.len()
    }

    fn forget(&mut self) {
        (self.clusters, self.known, self.cluster_of_picture, self.pixels) = Default::default();
        let lessons = std::mem::take(&mut self.lessons);
        for (lesson, tile) in &lessons {
            let cluster = self.identify(lesson, pixels::bounds(lesson));
            self.known[cluster] = Some(*tile);
        }
        (self.lessons, self.taught) = (lessons, self.known.len());
    }

    /// Brings `cells` up to date, and says whether any changed.
    fn reread(&mut self, picture: &Picture) -> bool {
        let changed = self.changed_cells(picture);
        if self.cluster_of_picture.len() > self.cells.cells().len() + SPARE_PICTURES {
            self.cluster_of_picture.clear();
        }
        for &pos in &changed {
            let cell = self.lines.cell(pos);
            let key = fingerprint(picture, cell.intersection(self.area).unwrap_or_default());
            let cluster =
                self.cluster_of_picture.get(&key).copied().unwrap_or_else(|| self.identify(picture, cell));
            self.cluster_of_picture.insert(key, cluster);
            self.cells[pos] = cluster;
        }
        !changed.is_empty()
    }

    fn identify(&mut self, picture: &Picture, cell: Rect) -> ClusterId {
        let cluster = self.clusters.identify(picture, &[cell])[0];
        if cluster == self.known.len() {
            self.known
                .push(self.skin.as_ref().and_then(|skin| skin.tile_of_cluster(&self.clusters.all[cluster])));
        }
        cluster
    }

    /// The cells whose pixels differ from the last frame's, which then becomes this one.
    fn changed_cells(&mut self, picture: &Picture) -> Vec<Pos> {
        let (area, lines) = (self.area, self.lines);
        if self.pixels.is_empty() {
            self.pixels = (area.y..area.bottom()).flat_map(|y| line(picture, area, y)).copied().collect();
            return self.cells.positions().collect();
        }
        let within = |pos: Pos| lines.cell(pos).intersection(area).unwrap_or(Rect::new(area.x, area.y, 0, 0));
        let bytes = |cell: Rect| (cell.x - area.x) as usize * 4..(cell.right() - area.x) as usize * 4;
        let columns: Vec<Range<usize>> = (0..lines.cols).map(|col| bytes(within(Pos::new(0, col)))).collect();
        let stride = area.width as usize * 4;
        let mut changed = Vec::new();
        for row in 0..lines.rows {
            let mut differs = vec![false; lines.cols];
            let band = within(Pos::new(row, 0));
            for y in band.y..band.bottom() {
                let (new, old) =
                    (line(picture, area, y), &mut self.pixels[(y - area.y) as usize * stride..][..stride]);
                if new != old {
                    for (differs, bytes) in differs.iter_mut().zip(&columns) {
                        *differs = *differs || new[bytes.clone()] != old[bytes.clone()];
                    }
                    old.copy_from_slice(new);
                }
            }
            changed.extend((0..lines.cols).filter(|&col| differs[col]).map(|col| Pos::new(row, col)));
        }
        changed
    }

    fn relabel(&mut self) {
        let earlier = std::mem::replace(&mut self.tiles, self.cells.map(|&cluster| self.known[cluster]));
        let unknown: Vec<Pos> = self.tiles.positions().filter(|&pos| self.tiles[pos].is_none()).collect();
        if unknown.is_empty() || unknown.len() == self.tiles.cells().len() {
            return;
        }
        let scene = Scene { clusters: &self.clusters, cells: &self.cells, known: &self.known };
        let decoded = decode(&scene, &score(&scene), self.open_edges, Motion::Live);
        // When most cells change their look and not their tile, something lies over the whole board.
        let recoloured = unknown.iter().filter(|&&pos| earlier[pos] == Some(decoded.board[pos])).count();
        if 2 * recoloured > self.tiles.cells().len() {
            return;
        }
        // A false number loses the game, so a new one counts only where the rules vouch for it.
        let is_sound = decoded.impossible.is_none() && decoded.open_edges == self.open_edges;
        let is_clear =
            unknown.iter().filter(|&&pos| decoded.board[pos] == Tile::Unread).count() <= UNDER_A_POINTER;
        for pos in unknown {
            let tile = decoded.board[pos];
            let is_read = match tile {
                Tile::Unread => false,
                // A flat cover passes for a blank tile, so a new one counts only on a board that is in full view.
                Tile::Hidden | Tile::Open(0) => is_sound && is_clear,
                // A digit that fades in passes for a faint flag.
                Tile::Flag | Tile::Question => !self.is_half_drawn(self.cells[pos]),
                _ => is_sound,
            };
            self.tiles[pos] = is_read.then_some(tile);
        }
        if is_sound && is_clear {
            self.remember();
        }
    }

    /// Whether a cluster has the weak contrast and the shape of a digit that is not all there yet.
    fn is_half_drawn(&self, cluster: ClusterId) -> bool {
        const WEAK: f32 = 100.0;
        let mark = self.clusters.all[cluster].mark.as_ref();
        mark.is_some_and(|mark| mark.contrast < WEAK && matches!(mark.scores.best().0, Symbol::Digit(_)))
    }

    /// Keeps the tile of each cluster whose cells all read alike. A fading tile and a highlight can share a
    /// blank picture, so one that only a cell or two show is read afresh each time.
    fn remember(&mut self) {
        const SEVERAL: usize = 3;
        let mut votes = vec![(None, 0); self.known.len()];
        for (&cluster, &tile) in self.cells.cells().iter().zip(self.tiles.cells()) {
            let (agreed, count) = votes[cluster];
            votes[cluster] = (if count == 0 || agreed == tile { tile } else { None }, count + 1);
        }
        // Where the light changes across a board, hardly two cells share a picture.
        let are_all_rare =
            self.taught == 0 && SEVERAL * SEVERAL * self.known.len() > self.cells.cells().len() * 2;
        for ((known, cluster), (tile, count)) in self.known.iter_mut().zip(&self.clusters.all).zip(votes) {
            *known = known.or(tile.filter(|_| cluster.family.is_some() || count >= SEVERAL || are_all_rare));
        }
    }
}

/// The bytes of `rect` in line `y` of the picture.
fn line(picture: &Picture, rect: Rect, y: i32) -> &[u8] {
    &picture.as_raw()[(y as usize * picture.width() as usize + rect.x as usize) * 4..]
        [..rect.width as usize * 4]
}

fn fingerprint(picture: &Picture, cell: Rect) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_u32(cell.width);
    (cell.y..cell.bottom()).for_each(|y| hasher.write(line(picture, cell, y)));
    hasher.finish()
}

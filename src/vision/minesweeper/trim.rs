//! Leaves out the outer lines of a grid that are no part of the board: buttons, row numbers or the page.

use std::collections::{BTreeMap, BTreeSet};

use super::clusters::ClusterId;
use super::scorer::Scene;
use super::scorer::odds::{DRAWN_OVER, NO_TILE, Odds};
use crate::grid::{Grid, Pos};
use crate::vision::lattice::{End, Found, GridLines, MIN_SIDE};

/// An outer line is dropped when this share of it is no tile, and with the second the board surely ends there.
const FOREIGN: f32 = 0.55;
pub const SURELY_FOREIGN: f32 = 0.8;

/// The share of `cells` that is no tile.
pub fn foreign_share(odds: &Grid<Odds>, cells: impl Iterator<Item = Pos>) -> f32 {
    let (sum, count) = cells.fold((0.0, 0.0), |(sum, count), pos| (sum + odds[pos].0[NO_TILE], count + 1.0));
    sum / count
}

/// A cell that looks just like a tile of the board is that tile wherever it lies: where hidden cells
/// merge, or where a menu takes the border off the first row.
pub fn keep_twins(scene: &Scene, odds: &mut Grid<Odds>) {
    const MODELS: usize = 60;
    const TWIN: f32 = 2.0;
    const MISFIT: u8 = 36;
    const DOUBT: f32 = 0.1;
    let clusters = scene.clusters;
    let is_tile = |pos: Pos| odds[pos].best() < DRAWN_OVER && odds[pos].0[NO_TILE] < DOUBT;
    // For each cluster, how many of its cells are tiles, and how many are not.
    let mut counts = BTreeMap::<ClusterId, [usize; 2]>::new();
    for (pos, &cluster) in scene.cells.iter() {
        counts.entry(cluster).or_default()[usize::from(!is_tile(pos))] += 1;
    }
    let those = |test: fn([usize; 2]) -> bool| {
        counts.iter().filter(move |(_, counts)| test(**counts)).map(|(&id, _)| id)
    };
    let tiles: BTreeSet<ClusterId> = those(|[tiles, others]| 4 * tiles > others).collect();
    let mut others: BTreeSet<ClusterId> = those(|[_, others]| others > 0).collect();
    let are_twins = |own: ClusterId, tile: ClusterId| {
        let ([mine, its], pixels) =
            ([own, tile].map(|id| clusters.background(id)), |id: ClusterId| &clusters.all[id].pixels);
        let lacks_a_line = || {
            clusters.all[tile].family.is_none()
                && mine.face.distance(its.face) < TWIN
                && mine.relief > 0.3 * its.relief
                && pixels(tile).misfit(pixels(own)).iter().all(|&misfit| misfit < MISFIT)
        };
        pixels(own).distance(pixels(tile)) < TWIN || lacks_a_line()
    };
    let models = || tiles.iter().step_by(tiles.len() / MODELS + 1);
    others.retain(|own| tiles.contains(own) || models().any(|&tile| are_twins(*own, tile)));
    for (pos, _) in scene.cells.iter().filter(|(_, cluster)| others.contains(cluster)) {
        odds[pos].0[NO_TILE] = 0.0;
        odds[pos] = odds[pos].normalised();
    }
}

/// The first cell and the lines of the grid without its foreign outer lines, if it has any.
pub fn trim(found: &mut Found, odds: &Grid<Odds>) -> Option<(Pos, GridLines)> {
    let (cols, rows) = (odds.width(), odds.height());
    let of_row = |row| foreign_share(odds, (0..cols).map(|col| Pos::new(row, col)));
    let of_col = |col| foreign_share(odds, (0..rows).map(|row| Pos::new(row, col)));
    let (of_rows, of_cols): (Vec<f32>, Vec<f32>) =
        ((0..rows).map(of_row).collect(), (0..cols).map(of_col).collect());
    let is_foreign = |share: &&f32| **share > FOREIGN;
    let [top, left] = [&of_rows, &of_cols].map(|shares| shares.iter().take_while(is_foreign).count());
    let [bottom, right] =
        [&of_rows, &of_cols].map(|shares| shares.iter().rev().take_while(is_foreign).count());
    let (new_cols, new_rows) = (cols.checked_sub(left + right)?, rows.checked_sub(top + bottom)?);
    (new_cols.min(new_rows) >= MIN_SIDE && (new_cols, new_rows) != (cols, rows)).then_some(())?;
    let beyond = [
        of_rows[..top].last(),
        of_cols[cols - right..].first(),
        of_rows[rows - bottom..].first(),
        of_cols[..left].last(),
    ];
    for (end, share) in found.ends.iter_mut().zip(beyond) {
        *end = share.map_or(*end, |&share| if share > SURELY_FOREIGN { End::Closed } else { End::Unseen });
    }
    Some((Pos::new(top, left), found.lines.part(Pos::new(top, left), new_cols, new_rows)))
}

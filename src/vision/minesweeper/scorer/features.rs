//! The numbers that the network judges a cell by. Each is scaled to be about 1 in size, and the network
//! must be trained again after any change here.

use super::context::{Context, Pool};
use super::models::Model;
use super::odds::{CLASSES, DRAWN_OVER, HIDDEN, NO_TILE, Odds};
use crate::grid::Pos;
use crate::vision::glyph::{Mark, Symbol, shape};
use crate::vision::minesweeper::clusters::{Background, ClusterId};
use crate::vision::thumbnail::{SIDE, Slack};

pub const FEATURES: usize = 308 + shape::LENGTH;

/// The features that all the cells of a cluster share.
pub fn of_cluster(context: &Context, cluster: ClusterId, out: &mut Vec<f32>) {
    let clusters = context.scene.clusters;
    let (own, kin) = (&clusters.all[cluster], context.scene.kin(cluster));
    optional(out, 57 + shape::LENGTH, own.mark.as_ref(), of_mark);
    let Background { face, relief, bevel, .. } = *clusters.background(cluster);
    out.extend([
        face.light / 128.0 - 1.0,
        face.red / 50.0,
        face.tint() / 50.0,
        f32::from(face.light > 243.0),
    ]);
    out.extend([soft(relief), soft(bevel), soft(own.grain / 4.0), soft(clusters.cell_size as f32) - 1.0]);
    of_rim(&own.pixels, out);

    let (alike, board) = (&context.by_kin[kin], &context.board);
    out.extend([soft(context.by_cluster[cluster].cells - 1.0), soft(clusters.backgrounds.len() as f32)]);
    of_pool(alike, board, 0..CLASSES, out);
    out.extend([soft(board.cells) - 1.5, (clusters.all.len() as f32 / board.cells).min(1.0)]);
    out.extend(board.odds.map(|cells| if cells > 0.1 { soft(cells) } else { 0.0 }));
    let numbers = 1.0 + board.odds[1..HIDDEN].iter().sum::<f32>();
    out.extend(board.signs[12..15].iter().map(|faults| (faults / numbers).sqrt()));
    out.extend([board.odds[DRAWN_OVER], board.odds[NO_TILE], numbers].map(|cells| cells / board.cells));
    out.extend([soft(context.chequering / 4.0), (context.chequering / 40.0).min(2.0)]);

    against_backgrounds(context, cluster, out);
    against_pixels(context, cluster, out);
    past_pointer(context, cluster, out);
    against_marks(context, cluster, out);
}

/// The features that depend on where a cell lies.
pub fn of_cell(context: &Context, pos: Pos, out: &mut Vec<f32>) {
    let (cells, clusters) = (context.scene.cells, context.scene.clusters);
    out.extend(context.odds[pos].0.map(faded));
    let signs = &context.signs[pos];
    out.extend(signs.all.map(faded));
    out.extend(
        (0..=8_u8)
            .map(f32::from)
            .map(|number| faded((1.0 + (number - signs.least).min(signs.most - number)).min(1.0))),
    );
    of_pool(&context.by_group[context.groups[pos]], &context.board, [0, HIDDEN].into_iter(), out);
    let own = &clusters.all[cells[pos]];
    let mut nearest = [f32::INFINITY; 4];
    cells.neighbours(pos).for_each(|next| {
        let (other, odds) = (&clusters.all[cells[next]], &context.odds[next]);
        let apart = clusters.distance(own.background, other.background);
        for (nearest, chance) in nearest.iter_mut().zip([odds.0[0], odds.number(), odds.0[HIDDEN], 1.0]) {
            *nearest = if chance > 0.55 { nearest.min(apart) } else { *nearest };
        }
    });
    out.extend(nearest.map(nearness));
    let outer =
        [(pos.col, cells.width()), (pos.row, cells.height())].map(|(at, all)| at == 0 || at + 1 == all);
    let foreign = [context.foreign[0][pos.col], context.foreign[1][pos.row]];
    out.extend([f32::from(outer[0] || outer[1]), faded(foreign[0].max(foreign[1]))]);
    debug_assert_eq!(out.len(), FEATURES);
}

fn of_mark(mark: &Mark, out: &mut Vec<f32>) {
    let (best, digits) =
        (mark.scores.best().1, [1, 2, 3, 4, 5, 6, 7, 8].map(|digit| mark.scores.of(Symbol::Digit(digit))));
    let best_digit = digits.into_iter().fold(0.0, f32::max);
    // A vague mark says little of which digit it is.
    let clarity = ((best_digit - 0.82) * 10.0).clamp(0.0, 1.0);
    out.extend(digits.map(|score| clarity * ((best_digit - score) * 14.0).min(1.0)));
    out.extend(Symbol::all().map(|symbol| ((mark.scores.of(symbol) - 0.78) * 7.0).max(0.0)));
    out.extend(Symbol::all().map(|symbol| (1.0 + (mark.scores.of(symbol) - best) * 20.0).max(0.0)));
    out.extend([1.0, (best - 0.9) * 15.0, soft(mark.contrast / 16.0), f32::from(mark.is_faint)]);
    out.extend([mark.red, mark.white, mark.motley, mark.solidity]);
    out.extend([mark.colour.light / 128.0 - 1.0, mark.colour.blue / 50.0, mark.colour.red / 50.0]);
    out.extend([mark.colour.tint() / 50.0, mark.offset.light / 128.0]);
    out.extend(mark.centre.map(|at| (at - 0.5) * 8.0));
    out.extend(mark.spread.map(|spread| spread * 8.0 - 1.0));
    out.push(if mark.red > 0.05 { (mark.red_centre[1] - mark.centre[1]) * 8.0 } else { 0.0 });
    out.push((mark.centre[0] - 0.5).hypot(mark.centre[1] - 0.5) * 6.0);
    out.extend(mark.shape.amounts().map(|amount| (amount - 0.25).max(0.0)));
}

/// How uneven each ring of pixels is along its sides. A bevel is even, and a stroke that crosses it is not.
fn of_rim(pixels: &Slack, out: &mut Vec<f32>) {
    for depth in [0, 2, 5] {
        let mut ranges = [(false, depth), (false, SIDE - 1 - depth), (true, depth), (true, SIDE - 1 - depth)]
            .map(|(level, line)| {
                let colour = |i| {
                    if level { pixels.thumbnail.colour(i, line) } else { pixels.thumbnail.colour(line, i) }
                };
                let steps = (3..SIDE - 5).map(|i| colour(i) - colour(i + 2));
                steps.map(|step| step.dot(step)).fold(0.0, f32::max).sqrt()
            });
        ranges.sort_by(f32::total_cmp);
        out.extend([soft(ranges[3] / 4.0), soft(ranges[2] / 4.0)]);
    }
    out.push(soft(pixels.thumbnail.least_variation()));
}

fn of_pool(pool: &Pool, board: &Pool, classes: impl Iterator<Item = usize>, out: &mut Vec<f32>) {
    out.extend([soft(pool.cells - 1.0), pool.cells / board.cells, pool.parity.abs() / (pool.cells + 2.0)]);
    out.extend(classes.map(|class| faded(pool.odds[class] / pool.cells)));
    out.extend(pool.signs.map(|sum| faded(sum / pool.cells)));
    // One number that needs the group says as much as many.
    out.extend([pool.signs[7], pool.signs[8], pool.signs[9]].map(soft).map(faded));
}

/// How like the tiles under the other cells of each kind this one's tile is.
fn against_backgrounds(context: &Context, cluster: ClusterId, out: &mut Vec<f32>) {
    let (clusters, kin) = (context.scene.clusters, context.scene.kin(cluster));
    let (id, own) = (clusters.all[cluster].background, clusters.background(cluster));
    for (kind, models) in context.models.of_kind.iter().enumerate() {
        let (mut nearest, mut near, mut all, mut steps) = (f32::INFINITY, 0.0, 0.0, [0.0; 5]);
        for model in models.iter().filter(|model| model.kin != kin) {
            let (apart, other) =
                (clusters.distance(id, model.background), &clusters.backgrounds[model.background]);
            (nearest, all) = (nearest.min(apart), all + model.weight);
            near += model.weight / (1.0 + apart * apart / 16.0).powi(2);
            let face = own.face - other.face;
            let each = [face.light, face.blue, face.red, own.relief - other.relief, own.bevel - other.bevel];
            steps.iter_mut().zip(each).for_each(|(sum, step)| *sum += model.weight * step);
        }
        let [light, blue, red, relief, bevel] = steps.map(|sum| sum / all.max(0.5));
        out.extend([nearness(nearest), near / all.max(0.5), soft(near)].map(faded));
        if kind < 3 {
            out.extend([soft(light / 4.0), soft(blue.hypot(red) / 2.0), soft(relief), soft(bevel / 2.0)]);
        }
    }
}

/// How like the other cells of each tile this one is, and how it differs from the nearest.
fn against_pixels(context: &Context, cluster: ClusterId, out: &mut Vec<f32>) {
    /// A pixel this far from a model's colours around it is not explained by the model.
    const MISFIT: u8 = 30;
    let all = &context.scene.clusters.all;
    let own = &all[cluster].pixels;
    let nearest = context.models.of_tile.each_ref().map(|models| {
        let others = models.iter().filter(|model| model.cluster != cluster);
        let scored = others.map(|model| (all[model.cluster].pixels.distance(own), model.cluster));
        scored.min_by(|a, b| a.0.total_cmp(&b.0))
    });
    let best = nearest.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0));
    out.extend(nearest.map(|near| near.map_or(0.0, |near| nearness(2.0 * near.0))));
    out.extend(nearest.map(|near| f32::from(near.is_some() && near == best)));
    optional(out, 9, best.map(|best| &all[best.1].pixels), |model, out| {
        out.push(soft(model.thumbnail.least_difference(&own.thumbnail) / 2.0));
        for misfit in [model.misfit(own), own.misfit(model)] {
            let (mut counts, mut lean, mut worst) = ([0.0; 2], [0.0_f32; 2], 0);
            for (i, &misfit) in misfit.iter().enumerate().filter(|&(_, &misfit)| misfit > MISFIT / 3) {
                let place = [i % SIDE, i / SIDE].map(|at| (at as f32 + 0.5) / SIDE as f32 - 0.5);
                let is_inside = place.iter().all(|at| at.abs() < 0.33);
                worst = worst.max(misfit * u8::from(is_inside));
                if misfit > MISFIT {
                    counts[usize::from(is_inside)] += 1.0;
                    lean = [lean[0] + place[0], lean[1] + place[1]];
                }
            }
            let lean = 3.0 * lean[0].hypot(lean[1]) / (counts[0] + counts[1] + 2.0);
            out.extend([soft(counts[0]), soft(counts[1]), lean, f32::from(worst) / 100.0]);
        }
    });
}

/// Which tile the cell is most like, leaving out what could be the white and black of a mouse pointer.
fn past_pointer(context: &Context, cluster: ClusterId, out: &mut Vec<f32>) {
    let clusters = context.scene.clusters;
    let (own, face) = (&clusters.all[cluster], clusters.background(cluster).face);
    let is_lone = context.by_kin[context.scene.kin(cluster)].cells == 1.0;
    let pointer = is_lone.then(|| {
        let is_pointer = |i: usize| {
            let colour = own.pixels.thumbnail.colour(i % SIDE, i / SIDE);
            colour.tint() < 14.0 && !(60.0..225.0).contains(&colour.light) && colour.distance(face) > 18.0
        };
        (0..SIDE * SIDE).filter(|&i| is_pointer(i)).collect::<Vec<usize>>()
    });
    optional(
        out,
        DRAWN_OVER + 3,
        pointer.filter(|pointer| (2..160).contains(&pointer.len())),
        |pointer, out| {
            let is_hidden = |x: usize, y: usize| {
                pointer.iter().any(|i| (i % SIDE).abs_diff(x) <= 1 && (i / SIDE).abs_diff(y) <= 1)
            };
            let rest = own.pixels.clone().without(is_hidden);
            let apart = context.models.of_tile.each_ref().map(|models| {
                let others = models.iter().filter(|model| model.cluster != cluster);
                others
                    .map(|model| clusters.all[model.cluster].pixels.distance(&rest) + 0.2)
                    .fold(f32::INFINITY, f32::min)
            });
            let mut sorted = apart.map(|apart| apart.min(100.0));
            sorted.sort_by(f32::total_cmp);
            out.extend(apart.map(|apart| faded((sorted[0] / apart).powi(2))));
            out.extend([
                nearness(sorted[0]),
                (sorted[1] / sorted[0]).ln().min(2.0),
                pointer.len() as f32 / 50.0,
            ]);
        },
    );
}

/// How the mark differs from the usual digit, and from another family that is taken for the same tile.
fn against_marks(context: &Context, cluster: ClusterId, out: &mut Vec<f32>) {
    let (all, kin) = (&context.scene.clusters.all, context.scene.kin(cluster));
    let own = all[cluster].mark.as_ref();
    let rival = |models: &[Model]| models.iter().find(|model| model.kin != kin).copied();
    let class = Odds(context.by_cluster[cluster].odds).best();
    let model = context.models.kins.get(class).and_then(|models| rival(models));
    out.push(model.map_or(0.0, |model| soft(model.weight)));
    let model = model.and_then(|model| all[model.cluster].mark.as_ref());
    for pair in [own.zip(model), own.zip(context.models.usual_digit(kin))] {
        optional(out, 7, pair, |(own, other), out| {
            out.extend([(own.shape.likeness(&other.shape) - 0.75) * 6.0, f32::from(own.has_ink_of(other))]);
            out.push(soft(own.colour.distance(other.colour) / 10.0));
            out.extend([0, 1].map(|i| (own.centre[i] - other.centre[i]).abs() * 10.0));
            out.extend([0, 1].map(|i| (own.spread[i] / other.spread[i]).ln().abs() * 4.0));
        });
    }
}

/// Adds `count` features of `value`, or zeros if there is none.
fn optional<T>(out: &mut Vec<f32>, count: usize, value: Option<T>, add: impl FnOnce(T, &mut Vec<f32>)) {
    let end = out.len() + count;
    if let Some(value) = value {
        add(value, out);
        debug_assert_eq!(out.len(), end);
    }
    out.resize(end, 0.0);
}

/// Grows as the logarithm does, and keeps the sign.
fn soft(value: f32) -> f32 {
    (value.abs().ln_1p() / 3.0).copysign(value)
}

/// From 2 for tiles that are the same, to 0 for those that have nothing in common.
fn nearness(distance: f32) -> f32 {
    (2.0 - (1.0 + 2.0 * distance).ln() / 3.0).max(0.0)
}

/// The network skips a feature that is 0.
fn faded(value: f32) -> f32 {
    if value < 0.004 { 0.0 } else { value }
}

//! Whether a board really ends where its cells seem to: it may be cut off, or end in empty cells that
//! nothing tells from the page.

use super::edges::Axis;
use super::extent::{Growth, Side, TWIN, cells_of};
use super::plane::{Block, Cell, Fill, Plane, SAME_COLOUR};

/// Seams fainter than this are not relied on to show a cut.
const CLEAR_SEAM: i32 = 6;

/// What lies past one side of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The board is seen to end there.
    Closed,
    /// Nothing shows whether it does, as at the picture's border.
    Unseen,
    /// Part of a further row or column shows.
    Cut,
}

/// The top, right, bottom and left.
pub const CLOCKWISE: [Side; 4] = [
    Side { axis: Axis::Y, far: false },
    Side { axis: Axis::X, far: true },
    Side { axis: Axis::Y, far: true },
    Side { axis: Axis::X, far: false },
];

pub fn end(plane: &Plane, block: &Block, side: Side) -> End {
    if seams_go(plane, block, side).is_some() {
        End::Cut
    } else if plane.shows(side.axis, side.line(block, 1)) {
        if runs_into_the_page(plane, block, side) { End::Unseen } else { End::Closed }
    } else {
        end_near_border(plane, block, side)
    }
}

/// Whether most of the last cells have the colour of what lies beyond them, with no border between.
fn runs_into_the_page(plane: &Plane, block: &Block, side: Side) -> bool {
    let lines = block[side.axis.other() as usize].clone();
    let runs_on = |&line: &i32| {
        let (line, border) = (line as f32, side.depth(block, 0.0));
        let [within, beyond] =
            [-0.2, 0.6].map(|depth| plane.colour(side.axis.order(side.depth(block, depth), line + 0.25)));
        within.distance(beyond) < SAME_COLOUR
            && plane.seam(side.axis, border, line + 0.1..line + 0.9) < plane.faintest
    };
    5 * lines.clone().filter(runs_on).count() > 4 * lines.len()
}

/// With no room for another line, the board ends only if what shows instead cannot be the start of one.
fn end_near_border(plane: &Plane, block: &Block, side: Side) -> End {
    let (across, pixel) = (side.axis.other(), 1.0 / plane.pitch[side.axis as usize]);
    let depth = (plane.room(side.axis, side.depth(block, 0.0)) - 1.5 * pixel).min(0.75);
    if depth < pixel {
        return End::Unseen;
    }
    let lines = block[across as usize].clone();
    let share = |test: &dyn Fn(f32) -> bool| {
        lines.clone().skip(1).filter(|&line| test(line as f32)).count() as f32
            / (lines.len() - 1).max(1) as f32
    };
    let seams = |depth: f32, shift: f32| {
        let place = side.depth(block, depth);
        share(&|line| {
            plane.seam(across, line + shift, place - pixel..place + pixel) >= CLEAR_SEAM.max(plane.faintest)
        })
    };
    let colour = |depth: f32, line: f32| plane.colour(side.axis.order(side.depth(block, depth), line));
    let is_foreign = |line: f32| {
        let own = colour(depth, line - 0.25);
        let steps = (1..=block[side.axis as usize].len())
            .flat_map(|step| [-pixel, 0.0, pixel].map(|slip| slip - step as f32));
        let mut places =
            steps.flat_map(|step| lines.clone().map(move |other| (depth + step, other as f32 + 0.75)));
        places.all(|(depth, line)| colour(depth, line).distance(own) > SAME_COLOUR)
    };
    let crossing = seams(depth, 0.0);
    if crossing < 0.5
        && (share(&is_foreign) > 0.7 || depth > 0.2 && crossing < 0.2 && seams(depth - 1.0, 0.0) > 0.8)
    {
        End::Closed
    } else if depth > 0.15 && crossing > 0.7 && seams(depth, 0.5) < 0.7 {
        End::Cut
    } else {
        End::Unseen
    }
}

/// Where the seams between the last cells end, if not at the side of the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seams {
    RunOn,
    StopShort,
}

pub fn seams_go(plane: &Plane, block: &Block, side: Side) -> Option<Seams> {
    let across = side.axis.other();
    let lines = block[across as usize].start + 1..block[across as usize].end;
    let pixel = 1.0 / plane.pitch[side.axis as usize];
    let seams_at = |depth: f32, shift: f32| -> Vec<i32> {
        let place = side.depth(block, depth);
        lines
            .clone()
            .map(|line| plane.seam(across, line as f32 + shift, place - pixel..place + pixel))
            .collect()
    };
    // The share of the clear seams in `model` that `seams` has too.
    let kept = |model: &[i32], seams: &[i32]| {
        let clear = || model.iter().zip(seams).filter(|&(&model, _)| model >= CLEAR_SEAM.max(plane.faintest));
        let count = clear().count();
        let kept = clear().filter(|&(&model, &seam)| 5 * seam >= 2 * model).count();
        (2 * count > model.len()).then(|| kept as f32 / count as f32)
    };
    // Seams beside open cells are the faintest, and the next cells may all be open.
    let mut usual = seams_at(-0.5, 0.0);
    usual.sort_unstable();
    let last = vec![usual.get(usual.len() / 4).copied().unwrap_or(0); usual.len()];
    // At the picture's edge a sliver of the next cells is all that may show.
    let sliver = (plane.room(side.axis, side.depth(block, 0.0)).abs() - 1.5 * pixel).min(0.2);
    let depth = sliver.max(3.0 * pixel);
    let runs_on = (1.0..side.axis.length(plane.picture) as f32 - 1.0)
        .contains(&plane.place(side.axis, side.depth(block, depth)))
        && kept(&last, &seams_at(depth, 0.0)).is_some_and(|share| share > 0.85)
        && kept(&last, &seams_at(depth, 0.5)).is_some_and(|share| share < 0.5);
    // A view that scrolls starts at the top left, where a bar may overlap a whole board by a little.
    let depths: &[f32] = if side.far { &[-0.25, -0.16] } else { &[-0.33] };
    let is_lined = last.first().is_some_and(|&seam| seam >= CLEAR_SEAM)
        || seams_at(-1.5, 0.0).iter().all(|&seam| seam >= CLEAR_SEAM);
    let stops_short = is_lined
        && depths.iter().any(|&depth| {
            // The last cells may have fainter seams than those before them.
            let lacks = |model: f32, depth: f32| {
                kept(&seams_at(model, 0.0), &seams_at(depth, 0.0)).map(|share| share < 0.15)
            };
            // A dashed seam goes on after its gap.
            let further = (1..=3).map(|step| depth + step as f32 * pixel).filter(|&further| further < -pixel);
            lacks(depth - 1.0 + 1.5 * pixel, depth) == Some(true)
                && further
                    .chain([depth])
                    .all(|depth| [-0.6, -0.5].iter().all(|&middle| lacks(middle, depth) != Some(false)))
        });
    if runs_on { Some(Seams::RunOn) } else { stops_short.then_some(Seams::StopShort) }
}

/// Whether the board goes on past `side`: with line after line of digits, or with a strip of its cells, as
/// beside a window that covers the rest.
pub fn goes_on_in_part(Growth { plane, block }: &mut Growth, side: Side) -> bool {
    const RUN: i32 = 3;
    if !plane.shows(side.axis, side.line(block, RUN)) {
        return false;
    }
    let has_digits = |steps: i32| {
        let is_digit =
            |&cell: &Cell| !matches!(plane.sample(cell).fill, Fill::Plain(_)) && plane.holds_digit(cell);
        side.cells(block, steps).filter(is_digit).nth(1).is_some()
    };
    (1..=RUN).all(has_digits)
        || block[side.axis.other() as usize].clone().any(|other| {
            let cell = |steps: i32| side.axis.order(side.line(block, steps), other);
            (1..=RUN).all(|steps| {
                plane.is_boxed_all_round(cell(steps))
                    && plane.sample(cell(steps)).slack.distance(&plane.sample(cell(0)).slack) < TWIN
            })
        })
}

/// Adds the empty lines at the board's ends where no grid lines show them. Returns the sides where the
/// page around the board has their colour too, so that nothing says how many there are.
pub fn add_blank_ends(growth: &mut Growth) -> Vec<Side> {
    if growth.is_lined() {
        return Vec::new();
    }
    let unknown = Side::ALL.map(|side| growth.runs_into_the_unknown(side));
    let blank = Side::ALL.map(|side| growth.blank_lines(side));
    let endless = (0..4).filter(|&i| unknown[i] || blank[i] > 0).map(|i| Side::ALL[i]).collect();
    if unknown.contains(&true) {
        return endless;
    }
    let Some(ground) = Side::ALL.into_iter().find_map(|side| growth.blank_colour(side)) else {
        return Vec::new();
    };
    // Only numbers lie next to empty cells.
    let block = growth.block.clone();
    if !cells_of(&block).any(|cell| {
        matches!(growth.plane.sample(cell).fill, Fill::Marked(_)) && growth.plane.holds_symbol(cell)
    }) {
        return Vec::new();
    }
    if Side::ALL.into_iter().any(|side| growth.has_open_margin(side, ground)) {
        return endless;
    }
    for (side, lines) in Side::ALL.into_iter().zip(blank) {
        side.push(&mut growth.block, lines);
    }
    Vec::new()
}

//! What comes to lie over a board: pens, pointers, tooltips, hints, highlights and half-drawn tiles.

use std::f32::consts::TAU;

use defuse::internals::draw::{Canvas, Colour, Spot, centre_of, inset, rgb};
use defuse::internals::grid::{Grid, Pos};
use defuse::internals::minesweeper::{Board, Tile};
use defuse::internals::pixels::{self, Lattice, Picture, Rect};
use defuse::internals::vision::minesweeper::scorer::odds::DRAWN_OVER;

use super::fit::Label;
use super::marks::Lettering;
use crate::generator::Font;
use crate::generator::dice::{BLACK, Dice, WHITE, legible, mix, plain_ink};

const POINTER: [Spot; 7] =
    [(0.0, 0.0), (0.62, 0.62), (0.36, 0.64), (0.5, 0.95), (0.38, 1.0), (0.23, 0.69), (0.0, 0.86)];

pub struct Overlay<'a> {
    pub picture: &'a mut Picture,
    pub labels: &'a mut Grid<Label>,
    pub board: &'a Board,
    pub lattice: Lattice,
    pub fonts: &'a [Font],
}

/// How a cell that was touched may be read.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// As its own tile.
    Harmless,
    /// As its own tile if little of it changed, with this credit for "drawn over".
    Partial(f32),
    /// As "drawn over" if anything in its middle changed.
    Spoilt,
}

impl Overlay<'_> {
    pub fn add(&mut self, dice: &mut Dice) {
        let before = self.picture.clone();
        let effect = match dice.int(0..=36) {
            0..=4 => self.pen(dice),
            5..=8 => self.writing(dice),
            9..=12 | 28..=32 => self.pointer(dice),
            13..=14 => self.tooltip(dice),
            15..=16 => self.hints(dice),
            17..=19 | 33..=35 => self.highlight(dice),
            20..=21 | 36 => self.cursor(dice),
            22..=24 => self.half_drawn(dice),
            25 => self.selection(dice),
            26 => self.shards(dice),
            _ => self.veil(dice),
        };
        for pos in self.board.positions() {
            let cell = self.lattice.cell(pos);
            let changed = |area: Rect| {
                let (old, new) = (pixels::cut(&before, area), pixels::cut(self.picture, area));
                let differing =
                    old.pixels().zip(new.pixels()).filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 24));
                differing.count() as f32 / old.pixels().len() as f32
            };
            if !pixels::differs_within(&before, self.picture, cell) {
                continue;
            }
            let (all, middle) = (changed(cell), changed(inset(cell, (cell.height as f32 * 0.22) as i32)));
            let label = &mut self.labels[pos];
            match effect {
                Effect::Spoilt if middle > 0.03 => label.class = DRAWN_OVER,
                Effect::Partial(credit) if middle > 0.9 - 0.35 * credit => label.class = DRAWN_OVER,
                Effect::Partial(credit) if middle > 0.02 => label.if_drawn_over = credit,
                _ => label.if_drawn_over = label.if_drawn_over.max(if all > 0.01 { 0.2 } else { 0.05 }),
            }
        }
    }

    fn any_cell(&self, dice: &mut Dice, test: impl Fn(Tile) -> bool) -> Pos {
        let all: Vec<Pos> = self.board.positions().collect();
        let touches_open =
            |pos: Pos| self.board.neighbours(pos).any(|next| matches!(self.board[next], Tile::Open(_)));
        let tries = dice.int(3..=14);
        (0..tries)
            .map(|_| *dice.pick(&all))
            .max_by_key(|&pos| (test(self.board[pos]), touches_open(pos)))
            .unwrap_or_default()
    }

    fn near(&self, dice: &mut Dice, pos: Pos, stray: f32) -> Spot {
        let ((x, y), reach) = (centre_of(self.lattice.cell(pos)), stray * self.lattice.pitch_y);
        (x + dice.between(-reach, reach), y + dice.between(-reach, reach))
    }

    fn paper(&self, pos: Pos) -> Colour {
        let cell = self.lattice.cell(pos);
        self.picture[(cell.x as u32 + cell.width / 4, cell.y as u32 + cell.height / 2)]
    }

    fn pen(&mut self, dice: &mut Dice) -> Effect {
        let (pitch, ink) = (self.lattice.pitch_y, ink(dice));
        let (pos, width) = (self.any_cell(dice, |_| true), (dice.between(0.05, 0.2) * pitch).max(1.2));
        let ((x, y), turn) = (self.near(dice, pos, 0.3), dice.between(0.0, TAU));
        let radii = (dice.between(0.4, 2.2) * pitch, dice.between(0.4, 1.6) * pitch);
        let towards = |turn: f32, (across, down): Spot| (x + across * turn.cos(), y + down * turn.sin());
        let spots: Vec<Spot> = match dice.int(0..=3) {
            0 | 1 => (0..=20).map(|i| towards(turn + TAU * i as f32 / 20.0, radii)).collect(),
            2 => vec![
                towards(turn, (3.0 * pitch, 3.0 * pitch)),
                (x, y),
                towards(turn + 0.5, (0.6 * pitch, 0.6 * pitch)),
                (x, y),
                towards(turn - 0.5, (0.6 * pitch, 0.6 * pitch)),
            ],
            _ => [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
                .map(|(dx, dy)| (x + dx * radii.0, y + dy * radii.1))
                .into(),
        };
        spots.windows(2).for_each(|ends| self.picture.line(ends[0], ends[1], width, ink));
        Effect::Partial(0.8)
    }

    /// Digits, letters, crosses and dots, which must not pass for the game's own.
    fn writing(&mut self, dice: &mut Dice) -> Effect {
        let (pitch, ink, kind) = (self.lattice.pitch_y, ink(dice), dice.int(0..=5));
        let (lettering, stray) = (Lettering::roll(dice, self.fonts, pitch), *dice.pick(&[0.02, 0.1, 0.25]));
        let (size, width) = (dice.between(0.15, 0.42) * pitch, (dice.between(0.05, 0.14) * pitch).max(1.2));
        for _ in 0..dice.int(1..=3) {
            let is_anywhere = dice.chance(0.2);
            let pos = self.any_cell(dice, |tile| is_anywhere || tile == Tile::Hidden);
            let ((x, y), ink) = (
                self.near(dice, pos, stray),
                if dice.chance(0.5) { legible(ink, self.paper(pos)) } else { ink },
            );
            match kind {
                0 => self.picture.disc((x, y), 0.8 * size, ink),
                1 => [-size, size]
                    .into_iter()
                    .for_each(|dx| self.picture.line((x - dx, y - size), (x + dx, y + size), width, ink)),
                2 => self.picture.ring((x, y), size, width, ink),
                _ => {
                    let text =
                        *dice.pick(&["1", "2", "3", "1", "2", "4", "A", "B", "x", "X", "S", "50", "a", "ok"]);
                    lettering.write(self.picture, text, (x, y), pitch, ink);
                }
            }
        }
        Effect::Spoilt
    }

    fn pointer(&mut self, dice: &mut Dice) -> Effect {
        let pos = self.any_cell(dice, |_| true);
        let ((x, y), size) =
            (self.near(dice, pos, 0.5), dice.between(15.0, 24.0).max(0.45 * self.lattice.pitch_y));
        let (fill, line) = if dice.chance(0.75) { (WHITE, BLACK) } else { (BLACK, WHITE) };
        if dice.chance(0.15) {
            // A small cursor for text or for resizing.
            let (dx, dy) = *dice.pick(&[(0.3 * size, 0.0), (0.0, 0.3 * size)]);
            for (width, colour) in [(3.0, fill), (1.0, line)] {
                self.picture.line((x - dx, y - dy), (x + dx, y + dy), width, colour);
                [-1.0, 1.0].into_iter().for_each(|end| {
                    self.picture.disc((x + end * dx, y + end * dy), width / 2.0 + 0.8, colour)
                });
            }
            return Effect::Harmless;
        }
        let corners = POINTER.map(|(dx, dy)| (x + dx * size, y + dy * size));
        self.picture.polygon(&corners, fill);
        self.picture.path(&[&corners[..], &corners[..1]].concat(), dice.between(0.8, 1.5), line);
        Effect::Partial(0.03)
    }

    fn tooltip(&mut self, dice: &mut Dice) -> Effect {
        let (pos, pitch) = (self.any_cell(dice, |_| true), self.lattice.pitch_y);
        let ((x, y), paper) = (
            self.near(dice, pos, 0.5),
            mix(
                *dice.pick(&[WHITE, WHITE, BLACK]),
                dice.colour(0.1, 0.95, 0.6),
                dice.between(0.0, 1.0).powi(2),
            ),
        );
        let (width, height) = (dice.between(1.0, 7.0) * pitch, dice.between(0.7, 4.5) * pitch);
        let area =
            Rect::new((x - width / 2.0) as i32, (y - height / 2.0) as i32, width as u32, height as u32);
        self.picture.rectangle(area, paper);
        self.picture.frame(area, dice.pixels(0..=1), mix(paper, plain_ink(paper), 0.6));
        let (font, size) = (dice.pick(self.fonts), dice.between(8.0, 16.0));
        let words = *dice.pick(&["", "Game over", "You won in 12 s", "OK", "Row 3, col 1", "Mines: 21%"]);
        if font.width(words, size) < width {
            font.write_centred(self.picture, words, (x, y), size, plain_ink(paper));
        }
        Effect::Partial(0.95)
    }

    /// A solver's percentages, or its coloured squares, on hidden cells.
    fn hints(&mut self, dice: &mut Dice) -> Effect {
        let (pitch, mut colour, font) = (self.lattice.pitch_y, ink(dice), dice.pick(self.fonts));
        let (is_text, margin) = (dice.chance(0.55), (dice.between(0.1, 0.3) * pitch) as i32);
        colour[3] = dice.int(110..=255) as u8;
        for _ in 0..dice.int(1..=12) {
            let pos = self.any_cell(dice, |tile| tile == Tile::Hidden);
            let cell = self.lattice.cell(pos);
            if self.board[pos] != Tile::Hidden || self.labels[pos].if_drawn_over > 0.0 {
                continue;
            } else if is_text {
                let text = dice.int(5..=99).to_string();
                font.write_centred(
                    self.picture,
                    &text,
                    centre_of(cell),
                    (0.33 * pitch).max(6.0),
                    plain_ink(self.paper(pos)),
                );
            } else {
                self.picture.rectangle(inset(cell, margin), colour);
            }
            self.labels[pos].if_drawn_over = 1.0;
        }
        Effect::Spoilt
    }

    /// The tile under the pointer, which most games tint.
    fn highlight(&mut self, dice: &mut Dice) -> Effect {
        let is_anywhere = dice.chance(0.4);
        let pos = self.any_cell(dice, |tile| is_anywhere || tile == Tile::Hidden);
        let (colour, share) = (
            *dice.pick(&[WHITE, WHITE, WHITE, BLACK, BLACK, rgb(0x3090f0), rgb(0xffff80)]),
            dice.between(0.06, 0.45),
        );
        self.picture.shade(inset(self.lattice.cell(pos), dice.int(0..=1) as i32), colour, |_| share);
        Effect::Harmless
    }

    /// The frame that a keyboard moves, or the cell in negative.
    fn cursor(&mut self, dice: &mut Dice) -> Effect {
        let (pos, pitch) = (self.any_cell(dice, |_| true), self.lattice.pitch_y);
        if dice.chance(0.2) {
            let (cell, mut negative) =
                (self.lattice.cell(pos), pixels::cut(self.picture, self.lattice.cell(pos)));
            image::imageops::invert(&mut negative);
            self.picture.stamp(&negative, cell.x, cell.y);
            self.labels[pos].if_drawn_over = 0.6;
            return Effect::Harmless;
        }
        let area = inset(self.lattice.cell(pos), (dice.between(-0.05, 0.12) * pitch) as i32);
        self.picture.frame(
            area,
            (dice.between(0.03, 0.13) * pitch).ceil() as u32,
            dice.colour(0.0, 1.0, 1.0),
        );
        Effect::Harmless
    }

    /// A tile that fades, is wiped or shrinks into another.
    fn half_drawn(&mut self, dice: &mut Dice) -> Effect {
        let hidden = self.any_cell(dice, |tile| tile == Tile::Hidden);
        let cover = pixels::cut(self.picture, self.lattice.cell(hidden));
        let (kind, progress) = (dice.int(0..=3), dice.between(0.1, 0.9));
        for _ in 0..dice.int(1..=2) * usize::from(self.board[hidden] == Tile::Hidden) {
            let pos = self.any_cell(dice, |tile| tile != Tile::Hidden);
            let cell = self.lattice.cell(pos);
            for (x, y, &pixel) in
                cover.enumerate_pixels().filter(|&(x, y, _)| x < cell.width && y < cell.height)
            {
                let (u, v) = (x as f32 / cell.width as f32, y as f32 / cell.height as f32);
                let share = match kind {
                    0 | 1 => progress,
                    2 => f32::from(v > progress),
                    _ => f32::from((u - 0.5).abs().max((v - 0.5).abs()) < progress / 2.0),
                };
                self.picture.shade(Rect::new(cell.x + x as i32, cell.y + y as i32, 1, 1), pixel, |_| share);
            }
            self.labels[pos].if_drawn_over = 1.0;
        }
        Effect::Partial(1.0)
    }

    /// Digits that a browser has selected as text.
    fn selection(&mut self, dice: &mut Dice) -> Effect {
        let (colour, width) = (
            *dice.pick(&[rgb(0x3367d1), rgb(0x0078d7), rgb(0xb3d7ff), rgb(0xe95420)]),
            dice.between(0.15, 0.3),
        );
        for _ in 0..dice.int(1..=4) {
            let pos = self.any_cell(dice, |tile| matches!(tile, Tile::Open(1..)));
            let (cell, paper) = (self.lattice.cell(pos), self.paper(pos));
            let margin = (width * cell.width as f32) as u32;
            let area =
                Rect::new(cell.x + margin as i32, cell.y + 2, cell.width - 2 * margin, cell.height - 4);
            for (x, y, pixel) in pixels::cut(self.picture, area).enumerate_pixels() {
                let ink = (0..3)
                    .map(|i| f32::from(pixel[i].abs_diff(paper[i])) / 130.0)
                    .fold(0.0, f32::max)
                    .min(1.0);
                self.picture.rectangle(
                    Rect::new(area.x + x as i32, area.y + y as i32, 1, 1),
                    mix(colour, plain_ink(colour), ink),
                );
            }
            self.labels[pos].if_drawn_over = 1.0;
        }
        Effect::Harmless
    }

    /// Pieces of tiles and flags that fly across the board.
    fn shards(&mut self, dice: &mut Dice) -> Effect {
        for _ in 0..dice.int(1..=4) {
            let (from, to) = (self.any_cell(dice, |tile| tile.is_covered()), self.any_cell(dice, |_| true));
            let piece = pixels::cut(
                self.picture,
                inset(self.lattice.cell(from), (dice.between(0.1, 0.33) * self.lattice.pitch_y) as i32),
            );
            let (x, y) = self.near(dice, to, 0.5);
            self.picture.stamp(&piece, x as i32, y as i32);
        }
        Effect::Partial(0.9)
    }

    /// A translucent banner.
    fn veil(&mut self, dice: &mut Dice) -> Effect {
        let (a, b) = (self.any_cell(dice, |_| true), self.any_cell(dice, |_| true));
        let corner = self.lattice.cell(Pos::new(a.row.min(b.row), a.col.min(b.col)));
        let area = Rect {
            width: corner.width * (2 + a.col.abs_diff(b.col) as u32),
            height: corner.height * (1 + a.row.abs_diff(b.row) as u32),
            ..corner
        };
        let share = dice.between(0.3, 0.85);
        self.picture.shade(area, *dice.pick(&[BLACK, BLACK, WHITE, rgb(0x000040)]), |_| share);
        Effect::Partial(1.0)
    }
}

fn ink(dice: &mut Dice) -> Colour {
    let any = dice.colour(0.1, 0.9, 1.0);
    mix(
        *dice.pick(&[
            rgb(0xf01010),
            rgb(0xf01010),
            rgb(0xe02030),
            rgb(0x1030f0),
            rgb(0x10b020),
            rgb(0xffe000),
            BLACK,
            any,
        ]),
        any,
        0.1,
    )
}

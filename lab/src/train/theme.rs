//! Invented skins, more varied than those that the reader is measured on.

use defuse::internals::draw::{Canvas, Colour, blank, centre_of, inset, rgb};
use defuse::internals::minesweeper::Tile;
use defuse::internals::pixels::{Picture, Rect};

use super::marks::{Icon, Lettering};
use super::sprites::Sprites;
use crate::generator::Font;
use crate::generator::dice::{BLACK, Dice, WHITE, legible, lightness, mix, plain_ink, with_lightness};
use crate::generator::icons::{self, Flag, Mine, Place};
use crate::generator::style::Cell;

const CLASSIC_INKS: [u32; 8] =
    [0x0000ff, 0x008000, 0xff0000, 0x000080, 0x800000, 0x008080, 0x000000, 0x808080];

/// How a tile without its mark is drawn. Lengths are shares of the cell's size.
#[derive(Clone, Copy)]
pub struct Finish {
    pub paper: Colour,
    pub gap: f32,
    radius: f32,
    /// Raised, or sunken if it is negative.
    bevel: f32,
    outline: Option<Colour>,
    gloss: f32,
    /// The gloss ends in a sharp streak.
    streak: bool,
    chequer: f32,
    /// The seed and the strength of blotches, as on grass or stone.
    texture: Option<(u64, f32)>,
}

impl Finish {
    pub fn flat(paper: Colour, gap: f32) -> Self {
        Self {
            paper,
            gap,
            radius: 0.0,
            bevel: 0.0,
            outline: None,
            gloss: 0.0,
            streak: false,
            chequer: 0.0,
            texture: None,
        }
    }

    /// Returns the part of the cell that is not line or gap.
    pub fn paint(&self, picture: &mut Picture, odd: bool) -> Rect {
        let (width, height) = picture.dimensions();
        let pixels =
            |share: f32| if share == 0.0 { 0 } else { (share.abs() * height as f32).round().max(1.0) as u32 };
        let (gap, bevel) = (pixels(self.gap), pixels(self.bevel) as f32);
        let face = Rect::new(gap.div_ceil(2) as i32, gap.div_ceil(2) as i32, width - gap, height - gap);
        let paper =
            if odd { with_lightness(self.paper, lightness(self.paper) - self.chequer) } else { self.paper };
        let radius = self.radius * face.height as f32;
        picture.rounded(face, radius, self.outline.unwrap_or(paper));
        if self.outline.is_some() {
            picture.rounded(inset(face, pixels(0.04) as i32), radius, paper);
        }
        let along = |(x, y): (f32, f32)| (0.35 * x + 0.65 * y) / height as f32;
        if self.gloss != 0.0 {
            let fade = |at: f32| if self.streak && at > 0.42 { 0.0 } else { (1.0 - at).max(0.0) };
            picture.shade(
                inset(face, (radius / 3.0) as i32),
                if self.gloss > 0.0 { WHITE } else { BLACK },
                |spot| self.gloss.abs() * fade(along(spot)),
            );
        }
        if let Some((seed, strength)) = self.texture {
            let dice = &mut Dice::new(seed);
            for _ in 0..dice.int(4..=16) {
                let spot = (dice.between(0.1, 0.9) * width as f32, dice.between(0.1, 0.9) * height as f32);
                let colour = mix(paper, *dice.pick(&[BLACK, WHITE]), strength * dice.between(0.4, 1.0));
                picture.disc(spot, dice.between(0.03, 0.13) * height as f32, colour);
            }
        }
        for (colour, strength, is_lit) in
            [(WHITE, 0.75, true), (BLACK, 0.38, false)].into_iter().filter(|_| bevel > 0.0)
        {
            picture.shade(face, colour, |(x, y)| {
                let (near, far) = (
                    (x - face.x as f32).min(y - face.y as f32),
                    (face.right() as f32 - x).min(face.bottom() as f32 - y),
                );
                let strength = strength * if is_lit { 0.3 + 0.9 * lightness(paper) } else { 1.0 };
                strength * f32::from(near.min(far) < bevel && (near < far) == (is_lit == (self.bevel > 0.0)))
            });
        }
        face
    }
}

pub struct Theme<'a> {
    pub ground: Colour,
    pub hidden: Finish,
    pub empty: Finish,
    /// The hidden tiles grow much paler towards one corner of the board.
    pub has_sheen: bool,
    /// The tile and the ink of each digit from 1 to 8.
    digits: [(Finish, Colour); 8],
    pub lettering: Lettering<'a>,
    writes_zero: bool,
    flag: (Finish, Icon),
    mine: (Finish, Icon),
    exploded: (Finish, Option<Icon>),
    /// A picture on every hidden cell.
    emblem: Icon,
    icon_size: f32,
    wrong_flag: usize,
    question: (usize, Colour),
    /// How a muted number differs: the share of its ink that is left, or the tile that it is on.
    muting: (f32, Option<Finish>),
    /// The share of their contrast that digits keep, and that other marks do.
    contrast: [f32; 2],
    /// Digits are white on a key of their own colour, whose corners have this radius.
    badge: Option<f32>,
    /// A picture on every empty cell.
    zero: Icon,
}

impl<'a> Theme<'a> {
    pub fn roll(dice: &mut Dice, fonts: &'a [Font], sprites: &Sprites, pitch: f32) -> Self {
        let (ground, hidden, open) = roll_finishes(dice, pitch);
        // Plain buttons differ only in what is written on them.
        let is_plain = dice.chance(0.06) && hidden.gap > 0.0;
        let open = if is_plain { hidden } else { open };
        let tinted = |dice: &mut Dice, finish: Finish, share: f32| Finish {
            paper: mix(finish.paper, dice.colour(0.35, 0.85, 1.0), share),
            ..finish
        };
        let (scheme, tiles) = (dice.int(0..=9), dice.int(0..=21));
        let is_on_hidden = tiles == 0 && !is_alike(hidden.paper, open.paper, 30);
        let pictures_zero = dice.chance(if is_plain { 0.25 } else { 0.025 });
        let one_ink = dice.colour(0.05, 0.9, 1.0);
        let shade = Finish {
            paper: with_lightness(open.paper, lightness(open.paper) + dice.between(-0.1, 0.1)),
            gap: hidden.gap,
            ..open
        };
        let third =
            Finish { paper: apart(dice, |dice| dice.colour(0.1, 1.0, 1.0), &[hidden.paper]), ..shade };
        let digits = CLASSIC_INKS.map(|classic| {
            let finish = match tiles {
                _ if is_on_hidden => hidden,
                1..=2 => tinted(dice, open, 0.35),
                5..=6 => tinted(dice, Finish { gap: shade.gap, ..open }, 0.9),
                3..=4 if !is_alike(shade.paper, hidden.paper, 20) => shade,
                7..=8 => third,
                _ => open,
            };
            let ink = match scheme {
                _ if tiles == 5 => WHITE,
                _ if tiles == 6 => BLACK,
                0..=2 => rgb(classic),
                3..=5 => mix(rgb(classic), dice.colour(0.3, 0.7, 1.0), 0.35),
                6..=7 => dice.colour(0.2, 0.8, 1.0),
                8 if tiles % 2 == 0 => one_ink,
                _ => plain_ink(finish.paper),
            };
            let shows = (0..3).any(|i| ink[i].abs_diff(finish.paper[i]) > 150)
                && (lightness(ink) - lightness(finish.paper)).abs() > 0.15;
            (finish, if shows { ink } else { legible(ink, finish.paper) })
        });
        let warm = |dice: &mut Dice| {
            mix(
                *dice.pick(&[rgb(0xf02020), rgb(0xf02020), rgb(0xff9020), rgb(0xffd820)]),
                WHITE,
                dice.between(0.0, 0.45),
            )
        };
        let flag = Icon::flag(dice, sprites);
        let under_flag = match dice.int(0..=19) {
            _ if matches!(flag, Icon::Nothing) => {
                let any =
                    |dice: &mut Dice| if dice.chance(0.6) { warm(dice) } else { dice.colour(0.15, 0.8, 1.0) };
                Finish { paper: apart(dice, any, &[hidden.paper, open.paper]), ..hidden }
            }
            0..=1 | 5 => tinted(dice, hidden, 0.8),
            2 => Finish { paper: warm(dice), ..hidden },
            3..=4 if matches!(flag, Icon::Flag(..) | Icon::Sprite(..)) => open,
            _ => hidden,
        };
        let mine = Icon::mine(dice, sprites);
        let red = Finish { paper: mix(rgb(0xf01818), open.paper, dice.between(0.0, 0.45)), ..open };
        let under_mine = match dice.int(0..=9) {
            _ if matches!(mine, Icon::Nothing) => Finish {
                paper: apart(
                    dice,
                    |dice| mix(rgb(0xe01010), BLACK, dice.between(0.0, 0.3)),
                    &[hidden.paper, open.paper, under_flag.paper],
                ),
                ..open
            },
            0..=2 => hidden,
            3 => red,
            4 => tinted(dice, open, 0.7),
            5 => Finish { paper: mix(hidden.paper, BLACK, 0.25), ..hidden },
            _ => open,
        };
        let mut theme = Self {
            ground,
            hidden,
            empty: open,
            has_sheen: false,
            digits,
            lettering: Lettering::roll(dice, fonts, pitch),
            writes_zero: !pictures_zero && (is_plain || dice.chance(0.06)),
            question: (dice.int(0..=7), dice.colour(0.1, 0.9, 1.0)),
            muting: match dice.int(0..=19) {
                0..=2 => (dice.between(0.13, 0.55), None),
                3 => (
                    1.0,
                    Some(Finish { paper: mix(open.paper, hidden.paper, dice.between(0.3, 0.8)), ..open }),
                ),
                4 if !is_plain => (1.0, Some(hidden)),
                _ => (1.0, None),
            },
            contrast: [0.05, 0.06]
                .map(|share| if dice.chance(share) { dice.between(0.35, 0.8) } else { 1.0 }),
            badge: dice.chance(0.04).then(|| dice.between(0.1, 0.5)),
            zero: if pictures_zero { Icon::ornament(dice, sprites) } else { Icon::Nothing },
            flag: (under_flag, flag),
            exploded: (
                if dice.chance(0.75) && !matches!(mine, Icon::Nothing) { red } else { under_mine },
                dice.chance(0.15).then(|| Icon::blast(dice)),
            ),
            mine: (under_mine, mine),
            emblem: if dice.chance(0.015) { Icon::ornament(dice, sprites) } else { Icon::Nothing },
            icon_size: dice.between(0.36, 0.9).max(7.5 / pitch) * (1.0 - hidden.gap),
            wrong_flag: dice.int(0..=5),
        };
        if dice.chance(0.3) {
            theme.make_familiar(dice, pitch, sprites);
        }
        theme
    }

    /// Whether a flag is more than a colour or a blot, and so can be told far from any number.
    pub fn has_clear_flags(&self) -> bool {
        matches!(self.flag.1, Icon::Flag(..) | Icon::Sprite(..))
    }

    /// Takes after the kinds of skin that most screenshots show: grey bevels, glass, a lawn, or bright buttons.
    fn make_familiar(&mut self, dice: &mut Dice, pitch: f32, sprites: &Sprites) {
        let near =
            |dice: &mut Dice, hex: u32| mix(rgb(hex), dice.colour(0.3, 0.9, 0.5), dice.between(0.0, 0.15));
        let (line, kind) = (1.0 / pitch, dice.int(0..=9));
        let tile = |dice: &mut Dice, hex: u32, gap: f32| Finish::flat(near(dice, hex), gap);
        (self.ground, self.hidden, self.empty) = match kind {
            0..=3 => {
                let grey = *dice.pick(&[0xc0c0c0, 0xc0c0c0, 0xc0c0c0, 0x4c545c]);
                let gap = line.max(dice.between(0.0, 0.07));
                let open = tile(dice, grey, gap);
                (
                    mix(open.paper, BLACK, 0.33),
                    Finish { bevel: dice.between(0.09, 0.15), gap: 0.0, ..open },
                    open,
                )
            }
            4..=6 => {
                let (glass, gap) =
                    (*dice.pick(&[0x4558d0, 0x4558d0, 0x6488dc, 0x50a040]), line * dice.between(0.8, 2.2));
                let (bevel, gloss, streak) =
                    (dice.between(0.04, 0.14), dice.between(0.08, 0.3), dice.chance(0.7));
                let open = Finish { bevel: -0.04 * f32::from(dice.chance(0.5)), ..tile(dice, 0xc8d4ec, gap) };
                (near(dice, 0x182038), Finish { bevel, gloss, streak, ..tile(dice, glass, gap) }, open)
            }
            7 => (
                BLACK,
                Finish { chequer: 0.025, ..tile(dice, 0xaad751, 0.0) },
                Finish { chequer: 0.04, ..tile(dice, 0xe5c29f, 0.0) },
            ),
            _ => {
                let (gap, radius) = (dice.between(0.04, 0.12), dice.between(0.0, 0.12));
                let button = Finish { radius, gloss: dice.between(0.0, 0.3), ..tile(dice, 0x68b8f8, gap) };
                (near(dice, 0x303840), button, Finish { radius, ..tile(dice, 0xffffff, gap) })
            }
        };
        self.has_sheen = (4..=6).contains(&kind);
        self.lettering.make_bold(dice);
        self.digits = CLASSIC_INKS.map(|ink| (self.empty, legible(near(dice, ink), self.empty.paper)));
        let cloth = near(dice, 0xf01010);
        let under_flag =
            if kind > 7 && dice.chance(0.6) { tile(dice, 0xffd040, self.hidden.gap) } else { self.hidden };
        self.flag = (
            under_flag,
            if kind < 4 { Icon::Flag(Flag::roll(dice), 0.0) } else { Icon::pennant(dice, cloth) },
        );
        self.mine = (if kind < 4 { self.empty } else { self.hidden }, Icon::Mine(Mine::roll(dice), None));
        if dice.chance(0.3) {
            (self.flag.1, self.mine.1) =
                (Icon::sprite(dice, &sprites.flags, cloth), Icon::sprite(dice, &sprites.mines, BLACK));
            self.mine.0 = *dice.pick(&[self.empty, self.hidden]);
        }
        self.exploded = (Finish { paper: near(dice, 0xff0000), ..self.empty }, None);
        (self.emblem, self.zero, self.writes_zero) = (Icon::Nothing, Icon::Nothing, false);
        (self.contrast, self.badge) = ([1.0; 2], None);
        (self.muting.1, self.icon_size) = (None, dice.between(0.6, 0.78));
    }

    pub fn paint(&self, cell: Cell, is_muted: bool) -> Picture {
        let reddened = Finish { paper: mix(rgb(0xe01010), self.hidden.paper, 0.15), ..self.hidden };
        let is_red_flag = self.wrong_flag == 5
            && self.flag.0.paper == self.hidden.paper
            && matches!(self.flag.1, Icon::Flag(..));
        let (finish, icon) = match cell.tile {
            _ if cell.exploded => (&self.exploded.0, self.exploded.1.as_ref().unwrap_or(&self.mine.1)),
            Tile::Open(_) if is_muted && let Some(finish) = &self.muting.1 => (finish, &Icon::Nothing),
            Tile::WrongFlag if is_red_flag => (&reddened, &self.flag.1),
            Tile::Open(count @ 1..) => (&self.digits[usize::from(count) - 1].0, &Icon::Nothing),
            Tile::Open(_) => (&self.empty, &self.zero),
            Tile::Flag => (&self.flag.0, &self.flag.1),
            Tile::WrongFlag if self.wrong_flag < 2 => (&self.flag.0, &self.flag.1),
            Tile::WrongFlag if self.wrong_flag == 2 => (&self.empty, &Icon::Nothing),
            Tile::Mine | Tile::WrongFlag => (&self.mine.0, &self.mine.1),
            Tile::Hidden => (&self.hidden, &self.emblem),
            _ => (&self.hidden, &Icon::Nothing),
        };
        let mut picture = blank(cell.size.0, cell.size.1, self.ground);
        let (centre, size) = (centre_of(finish.paint(&mut picture, cell.odd)), cell.size.1 as f32);
        let place = Place { centre, size: self.icon_size * size, paper: finish.paper };
        let bare = picture.clone();
        icon.draw(&mut picture, place, &self.lettering);
        let is_queried_flag = cell.tile == Tile::Question && self.question.0 == 0 && size > 20.0;
        if is_queried_flag && let Icon::Flag(flag, _) = &self.flag.1 {
            flag.draw(&mut picture, place);
        }
        let badge = match cell.tile {
            Tile::Open(count @ 1..) => {
                self.badge.map(|radius| (radius, self.digits[usize::from(count) - 1].1))
            }
            Tile::Question if self.question.0 == 6 => Some((0.5, plain_ink(finish.paper))),
            _ => None,
        };
        if let Some((radius, colour)) = badge {
            let key = inset(Rect::new(0, 0, cell.size.0, cell.size.1), (0.1 * size) as i32);
            picture.rounded(key, radius * key.height as f32, colour);
        }
        let mut write = |text: &str, ink: Colour| {
            self.lettering.write(
                &mut picture,
                text,
                centre,
                size,
                badge.map_or(ink, |badge| plain_ink(badge.1)),
            );
        };
        match cell.tile {
            Tile::Open(count @ 1..) => write(&count.to_string(), self.digits[usize::from(count) - 1].1),
            Tile::Open(_) if self.writes_zero => {
                write("0", mix(finish.paper, plain_ink(finish.paper), [0.12, 0.4, 0.9][self.question.0 % 3]))
            }
            Tile::Question if is_queried_flag => {
                let corner = (centre.0 + 0.2 * size, centre.1 + 0.18 * size);
                self.lettering.write(
                    &mut picture,
                    "?",
                    corner,
                    0.3 * size / self.lettering.height,
                    plain_ink(finish.paper),
                );
            }
            Tile::Question => {
                let ink = if self.question.0 % 2 == 1 {
                    legible(self.question.1, finish.paper)
                } else {
                    plain_ink(finish.paper)
                };
                write(if self.question.0 == 7 { "??" } else { "?" }, ink);
            }
            Tile::WrongFlag if !is_red_flag => icons::cross(&mut picture, place),
            _ => {}
        }
        let contrast = self.contrast[usize::from(!matches!(cell.tile, Tile::Open(_)))];
        let contrast = if is_muted { contrast.min(self.muting.0) } else { contrast };
        picture
            .pixels_mut()
            .zip(bare.pixels())
            .for_each(|(pixel, &bare)| *pixel = mix(bare, *pixel, contrast));
        picture
    }
}

/// The colour of the lines and gaps, the hidden tile and the open one.
fn roll_finishes(dice: &mut Dice, pitch: f32) -> (Colour, Finish, Finish) {
    let (dark, vivid) = (dice.chance(0.3), *dice.pick(&[0.0, 0.0, 0.15, 0.5, 1.0]));
    let open = match dice.int(0..=11) {
        _ if dark => dice.colour(0.0, 0.3, vivid),
        0..=1 if dice.chance(0.7) => WHITE,
        0..=2 => dice.colour(0.4, 0.75, vivid),
        _ => dice.colour(0.7, 0.99, vivid),
    };
    let step = *dice.pick(&[0.045, 0.1, 0.2, 0.2, 0.3, 0.45, 0.7])
        * dice.between(0.8, 1.3)
        * if dark == dice.chance(0.7) { 1.0 } else { -1.0 };
    let light = if (0.0..1.0).contains(&(lightness(open) + step)) {
        lightness(open) + step
    } else {
        (lightness(open) - step).clamp(0.0, 1.0)
    };
    let hidden = if dice.chance(0.5) { dice.colour(light, light, 0.8) } else { with_lightness(open, light) };
    let others = [open, hidden];
    let line = |dice: &mut Dice| dice.colour(0.0, 1.0, 0.2);
    let faint = with_lightness(open, lightness(open) + if dark { 0.07 } else { -0.1 });
    let mut ground =
        if dice.chance(0.25) && !is_alike(faint, hidden, 10) { faint } else { apart(dice, line, &others) };
    let gap = *dice.pick(&[0.02, 0.02, 0.02, 0.05, 0.08, 0.12, if pitch > 18.0 { 0.28 } else { 0.05 }]);
    let (mut hidden, mut open) = (Finish::flat(hidden, gap), Finish::flat(open, gap));
    match dice.int(0..=19) {
        0..=6 => {
            (hidden.bevel, hidden.gap, open.gap) = (
                dice.between(0.04, 0.17),
                *dice.pick(&[0.0, 0.0, 0.02]),
                *dice.pick(&[0.02, 0.02, 0.06, 0.0]),
            );
            hidden.paper = if dice.chance(0.6) {
                with_lightness(open.paper, lightness(open.paper).clamp(0.2, 0.94))
            } else {
                hidden.paper
            };
            open.bevel = if dice.chance(0.15) { -0.04 } else { 0.0 };
        }
        7..=8 => ground = open.paper,
        9 => open.gap = 0.0,
        10..=12 => {
            let chequer = dice.between(0.015, 0.06) * *dice.pick(&[1.0, 1.0, 2.0]);
            (hidden.gap, open.gap) = (*dice.pick(&[0.0, 0.0, 0.0, gap]), 0.0);
            (hidden.chequer, open.chequer) = (*dice.pick(&[chequer, chequer, 0.0]), chequer);
            hidden.paper = if is_alike(hidden.paper, open.paper, 30) {
                apart(dice, |dice| dice.colour(0.2, 0.8, 0.8), &[open.paper])
            } else {
                hidden.paper
            };
        }
        13 => {
            (hidden.outline, open.outline) =
                (Some(apart(dice, line, &others)), dice.chance(0.5).then(|| line(dice)))
        }
        14 => (hidden.gap, open.gap) = (0.0, *dice.pick(&[0.0, gap])),
        15 => (hidden.bevel, hidden.gloss, ground) = (0.05, 0.35, mix(ground, BLACK, 0.7)),
        _ => {}
    }
    let radius =
        if gap > 0.03 && hidden.bevel == 0.0 { *dice.pick(&[0.0, 0.1, 0.2, 0.2, 0.45]) } else { 0.0 };
    (hidden.radius, open.radius) = (radius * f32::from(hidden.gap > 0.0), radius * f32::from(open.gap > 0.0));
    if dice.chance(0.25) {
        (hidden.gloss, hidden.streak) = (dice.between(-0.2, 0.5), dice.chance(0.4));
        open.gloss = dice.between(-0.2, 0.2) * f32::from(dice.chance(0.4));
    }
    for (finish, share) in [(&mut hidden, 0.09), (&mut open, 0.05)] {
        finish.texture = dice.chance(share).then(|| (dice.int(0..=1 << 30) as u64, dice.between(0.05, 0.22)));
    }
    (ground, hidden, open)
}

fn is_alike(a: Colour, b: Colour, within: u8) -> bool {
    (0..3).all(|i| a[i].abs_diff(b[i]) < within)
}

/// A colour from `roll` that is unlike all of `others`, or else any that is.
pub fn apart(dice: &mut Dice, roll: impl Fn(&mut Dice) -> Colour, others: &[Colour]) -> Colour {
    let mut colours = (0..60).map(|turn| if turn < 10 { roll(dice) } else { dice.colour(0.1, 0.9, 1.0) });
    colours.find(|&colour| others.iter().all(|&other| !is_alike(colour, other, 36))).unwrap_or(BLACK)
}

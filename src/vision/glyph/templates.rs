//! The shapes that marks are matched against, from `templates/glyphs`.

use std::sync::LazyLock;

use super::shape::{GradientHistogram, SIDE, nearest};

/// What a mark on a cell can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    /// 0 to 9. No board shows a 9, but a sudoku or a calendar does.
    Digit(u8),
    Flag,
    Question,
    Mine,
    Cross,
    /// The mouse pointer, which some screenshots include.
    Pointer,
}

const COUNT: usize = 15;

macro_rules! sheets {
    ($($symbol:expr => $stem:literal),* $(,)?) => {
        [$(($symbol, $stem, include_bytes!(concat!("../../../templates/glyphs/", $stem, ".png")))),*]
    };
}

/// Each symbol, the stem of its file, and the file: a column of normalised marks.
const SHEETS: [(Symbol, &str, &[u8]); COUNT] = sheets![
    Symbol::Digit(0) => "0", Symbol::Digit(1) => "1", Symbol::Digit(2) => "2", Symbol::Digit(3) => "3",
    Symbol::Digit(4) => "4", Symbol::Digit(5) => "5", Symbol::Digit(6) => "6", Symbol::Digit(7) => "7",
    Symbol::Digit(8) => "8", Symbol::Digit(9) => "9", Symbol::Flag => "flag", Symbol::Question => "question",
    Symbol::Mine => "mine", Symbol::Cross => "cross", Symbol::Pointer => "pointer",
];

static TEMPLATES: LazyLock<[Vec<GradientHistogram>; COUNT]> = LazyLock::new(|| {
    SHEETS.map(|(_, _, png)| {
        let sheet = image::load_from_memory(png).expect("the embedded glyph sheets are valid").into_luma8();
        sheet.as_raw().as_chunks::<{ SIDE * SIDE }>().0.iter().map(GradientHistogram::of).collect()
    })
});

impl Symbol {
    pub fn all() -> impl Iterator<Item = Self> {
        SHEETS.iter().map(|sheet| sheet.0)
    }

    /// The name of the symbol's file in `templates/glyphs`, without its ending.
    #[cfg(feature = "internals")]
    pub fn stem(self) -> &'static str {
        SHEETS[self.index()].1
    }

    /// As in a board's text, with `^` for the pointer.
    pub fn sign(self) -> char {
        char::from(b"0123456789@?*x^"[self.index()])
    }

    fn index(self) -> usize {
        match self {
            Self::Digit(digit) => digit.into(),
            Self::Flag => 10,
            Self::Question => 11,
            Self::Mine => 12,
            Self::Cross => 13,
            Self::Pointer => 14,
        }
    }

    /// How like the nearest of this symbol's templates `shape` is.
    pub fn likeness(self, shape: &GradientHistogram) -> f32 {
        self.likeness_by(shape, 1)
    }

    fn likeness_by(self, shape: &GradientHistogram, step: usize) -> f32 {
        nearest(&TEMPLATES[self.index()], step, shape)
    }
}

/// How like each symbol a mark is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores([f32; COUNT]);

impl Scores {
    /// A sample of the templates rules out most symbols, whose scores are then only rough.
    pub fn of_shape(shape: &GradientHistogram) -> Self {
        const SAMPLE_STEP: usize = 7;
        const IN_REACH: f32 = 0.13;
        let rough = Self::from_fn(|symbol| symbol.likeness_by(shape, SAMPLE_STEP));
        let least = rough.best().1 - IN_REACH;
        Self::from_fn(
            |symbol| if rough.of(symbol) > least { symbol.likeness(shape) } else { rough.of(symbol) },
        )
    }

    pub fn from_fn(mut score: impl FnMut(Symbol) -> f32) -> Self {
        Self(SHEETS.map(|sheet| score(sheet.0)))
    }

    pub fn of(&self, symbol: Symbol) -> f32 {
        self.0[symbol.index()]
    }

    pub fn best(&self) -> (Symbol, f32) {
        let scored = Symbol::all().zip(self.0);
        scored.fold((Symbol::Pointer, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
    }
}

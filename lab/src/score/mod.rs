//! Scores the Minesweeper reader on pictures whose boards are known. Fails if any reading is wrong.

mod answer;
mod case;
mod folder;
mod scribble;
mod tally;
mod verdict;
mod wear;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Subcommand, ValueEnum};
use defuse::internals::vision::Skins;

use self::answer::Answer;
use self::case::{Case, Truth};
use self::tally::Tally;
use self::verdict::Verdict;
use self::wear::Wear;
use crate::generator::{self, Font, FontSet};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    pictures: Pictures,
    /// Score worn copies in place of the pictures: the kinds listed, as in --wear=pen,crop, or else every kind
    #[arg(long, global = true, value_enum, value_delimiter = ',', num_args = 0.., require_equals = true)]
    wear: Option<Vec<Wear>>,
    /// How many copies to make with each kind of wear
    #[arg(long, global = true, default_value_t = 1)]
    copies: u64,
    /// The number of the first generated picture, and of the first worn copy
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    /// Only the pictures whose names contain one of these
    #[arg(long, global = true, value_delimiter = ',')]
    only: Vec<String>,
    /// Only every Nth picture
    #[arg(long, global = true, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Which pictures to name
    #[arg(long, global = true, value_enum, default_value = "failed")]
    list: List,
    /// Save the pictures that are named, as a folder that can be scored
    #[arg(long, global = true, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Leave the built-in skins out
    #[arg(long, global = true)]
    no_skins: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    None,
    /// Wrong boards, wrong totals and false safe moves
    Wrong,
    /// Those, refusals, and partial readings of pictures that are not worn
    Failed,
    /// Those, and counters that were not read
    Counters,
    All,
}

#[derive(Subcommand)]
enum Pictures {
    /// Pictures with their boards beside them as NAME.txt; one with no board must be refused
    Folder {
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Simulated games in invented skins
    Generated(Series),
    /// Chessboards, sudokus, spreadsheets, calendars, crosswords and photos, which must be refused
    Decoys(Series),
}

#[derive(clap::Args)]
struct Series {
    #[arg(long, default_value_t = 200)]
    count: usize,
    #[arg(long, value_enum, default_value = "kept-out")]
    set: FontSet,
    /// Where the fonts are
    #[arg(long, default_value = "/usr/share/fonts")]
    fonts: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let skins = if args.no_skins { Skins::default() } else { Skins::built_in() };
    let mut run = Run { args, skins, tally: Tally::default(), seen: 0 };
    match &args.pictures {
        Pictures::Folder { folders } => {
            for folder in folders {
                for entry in folder::entries(folder)? {
                    run.add(&entry.name(), || entry.load())?;
                }
            }
        }
        Pictures::Generated(series) => run.add_series(series, "generated", |seed, fonts| {
            let sample = generator::sample(seed, fonts);
            let truth = Truth {
                lattice: Some(sample.lattice),
                total: Some(sample.mines),
                shows_counter: sample.shows_counter,
                ..Truth::of(sample.board)
            };
            Case { picture: sample.picture, truth: Some(truth), note: sample.recipe, ..Case::default() }
        })?,
        Pictures::Decoys(series) => run.add_series(series, "decoys", |seed, fonts| {
            let (picture, note) = generator::decoy(seed, fonts);
            Case { picture, note, ..Case::default() }
        })?,
    }
    ensure!(!run.tally.is_empty(), "there are no pictures to score; check the folder, --only and --wear");
    print!("{}", run.tally);
    ensure!(!run.tally.has_wrong(), "some readings are wrong");
    Ok(())
}

struct Run<'a> {
    args: &'a Args,
    skins: Skins,
    tally: Tally,
    /// How many pictures have passed `--only`.
    seen: usize,
}

impl Run<'_> {
    fn add_series(
        &mut self,
        series: &Series,
        group: &str,
        make: impl Fn(u64, &[Font]) -> Case,
    ) -> Result<()> {
        let fonts = series.set.load(&series.fonts)?;
        (self.args.seed..).take(series.count).try_for_each(|seed| {
            self.add(&seed.to_string(), || Ok(Case { group: group.into(), ..make(seed, &fonts) }))
        })
    }

    fn add(&mut self, name: &str, load: impl FnOnce() -> Result<Case>) -> Result<()> {
        let Args { only, every, wear, seed, copies, .. } = self.args;
        if !only.is_empty() && !only.iter().any(|part| name.contains(part)) {
            return Ok(());
        }
        self.seen += 1;
        if !(self.seen - 1).is_multiple_of(every.get()) {
            return Ok(());
        }
        let mut case = load()?;
        let Some(kinds) = wear else { return self.score(name, &case) };
        if !self.locate(&mut case) {
            println!("{name:28} not worn: it has no board, or no box in SOURCES.tsv");
            return Ok(());
        }
        for &kind in if kinds.is_empty() { Wear::value_variants() } else { kinds } {
            for copy in (*seed..).take(*copies as usize) {
                let name = format!("{name}-{kind}-{copy}");
                if let Some(worn) = kind.apply(&case, &name) {
                    self.score(&name, &worn)?;
                }
            }
        }
        Ok(())
    }

    /// Wear is placed by the board's box. Where the label has none, a reading of the clean picture may give it.
    fn locate(&self, case: &mut Case) -> bool {
        let Some(truth) = &mut case.truth else { return false };
        truth.lattice = truth.lattice.or_else(|| {
            let lattice = Answer::of(&case.picture, &self.skins).ok()?.lattice;
            ((lattice.cols, lattice.rows) == (truth.board.width(), truth.board.height())).then_some(lattice)
        });
        truth.lattice.is_some()
    }

    fn score(&mut self, name: &str, case: &Case) -> Result<()> {
        let start = Instant::now();
        let answer = Answer::of(&case.picture, &self.skins);
        let time = start.elapsed();
        let verdict = Verdict::on(&answer, case);
        self.tally.add(&case.group, &verdict, time);
        let has_failed = verdict.has_failed(self.args.wear.is_some());
        let is_named = match self.args.list {
            List::None => false,
            List::Wrong => verdict.is_wrong(),
            List::Failed => has_failed,
            List::Counters => has_failed || verdict.counter == verdict::Counter::Unread,
            List::All => true,
        };
        if is_named {
            println!("{name:28} {:4} ms  {verdict} [{}]", time.as_millis(), case.note);
            self.args.save.iter().try_for_each(|folder| folder::save(folder, name, case))?;
        }
        Ok(())
    }
}

//! Won expert games on Wayland, beside the same game on X11.

use defuse::internals::minesweeper::Level;
use serde_json::Value;

use crate::games::{median_of, split};
use crate::harness::bot::Bot;
use crate::harness::count_from_env;
use crate::harness::desktop::Desktop;
use crate::harness::games::Real;
use crate::harness::wayland::{Way, Wayland};

pub fn run(chosen: impl Fn(&str) -> bool) {
    let wins = count_from_env("DEFUSE_BENCH_WINS", 5);
    let words = format!("play --json --wins {wins}");
    for (name, game) in [("wayland-gnome-mines", Real::Gnome), ("wayland-kmines", Real::KMines)] {
        if !chosen(name) {
            continue;
        }
        let on_x11 = {
            let mut desktop = Desktop::start();
            game.start(&mut desktop, Level::Expert);
            median_of(&won(Bot::start(&desktop, &words)), "/seconds")
        };
        println!("{name}: median of {wins} wins {on_x11:.2} s on X11");
        for way in Way::chosen() {
            let mut desktop = Wayland::start(way, 100);
            desktop.open(game, Level::Expert, false);
            let games = won(desktop.bot(&words));
            let seconds = median_of(&games, "/seconds");
            println!("{name}: {seconds:.2} s on {way:?}; ratio {:.2}; {}", seconds / on_x11, split(&games));
        }
    }
}

fn won(bot: Bot) -> Vec<Value> {
    bot.finish().sound_games().into_iter().filter(|game| game["result"] == "won").collect()
}

//! Pictures from the lab's generator that are hard in a known way, which their names give.

use defuse::internals::minesweeper::text;
use defuse::internals::pixels::load;
use defuse::internals::vision::Skins;
use defuse::internals::vision::minesweeper::read;

use crate::fixtures;

#[test]
fn hard_invented_skins_are_read_and_decoys_refused() {
    let paths = std::fs::read_dir(fixtures().join("generated")).unwrap().map(|entry| entry.unwrap().path());
    let pictures: Vec<_> = paths.filter(|path| path.extension().unwrap() == "png").collect();
    assert!(pictures.len() >= 17, "the pictures are missing");
    let skins = Skins::built_in();
    let is_misread = |path: &&std::path::PathBuf| {
        let label = std::fs::read_to_string(path.with_extension("txt")).ok();
        let reading = read(&load::from_path(path).unwrap(), &skins).ok();
        reading.map(|reading| reading.board) != label.map(|label| text::parse(&label).unwrap())
    };
    let misread: Vec<_> = pictures.iter().filter(is_misread).collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

//! Turns the paths on the command line into pictures and recordings.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::MatchOptions;

use crate::cli::output::printable_path;
use crate::cli::source::Source;
use crate::recording::is_recording;

/// Ends the name of a marked picture that lies among the screenshots.
pub const MARKED: &str = ".marked.png";
const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "jfif", "gif", "bmp", "webp"];

#[derive(Debug, PartialEq, Eq)]
pub enum Input {
    Picture(Source),
    Recording(PathBuf),
}

pub fn expand(path: PathBuf) -> Vec<Result<Input>> {
    match path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()).map(matching) {
        Some(Ok(paths)) => paths.into_iter().flat_map(at).collect(),
        Some(Err(error)) => vec![Err(error)],
        None => at(path),
    }
}

/// cmd and PowerShell leave wildcards to the program. As there, brackets are none.
fn matching(pattern: &str) -> Result<Vec<PathBuf>> {
    let name = printable_path(Path::new(pattern));
    let options = MatchOptions { case_sensitive: !cfg!(windows), ..MatchOptions::new() };
    let paths = glob::glob_with(&pattern.replace('[', "[[]"), options);
    let mut paths = paths.with_context(|| format!("cannot expand {name}"))?.collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| is_screenshot(path) || path.is_dir() || is_recording(path));
    ensure!(!paths.is_empty(), "no picture or recording matches {name}; check the folder and the extension");
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}

fn at(path: PathBuf) -> Vec<Result<Input>> {
    if path.is_dir() {
        in_folder(&path).map_or_else(|error| vec![Err(error)], |inputs| inputs.into_iter().map(Ok).collect())
    } else if is_recording(&path) {
        vec![Ok(Input::Recording(path))]
    } else {
        vec![Ok(Input::Picture(path.into()))]
    }
}

/// The pictures and recordings right inside `folder`, with 2 before 10.
fn in_folder(folder: &Path) -> Result<Vec<Input>> {
    let name = printable_path(folder);
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot read {name}"))?;
    let key = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    paths.sort_by(|a, b| alphanumeric_sort::compare_str(key(a), key(b)).then_with(|| a.cmp(b)));
    let is_recorded = is_recording(folder);
    let mut inputs = Vec::from_iter(is_recorded.then(|| Input::Recording(folder.to_owned())));
    for path in paths {
        if path.is_dir() && is_recording(&path) {
            inputs.push(Input::Recording(path));
        } else if !is_recorded && is_screenshot(&path) {
            inputs.push(Input::Picture(Source::File(path)));
        }
    }
    ensure!(
        !inputs.is_empty(),
        "{name} holds no PNG, JPEG, GIF, BMP or WebP picture and no recording; name the folder that has them"
    );
    Ok(inputs)
}

/// Hidden files and our own marked pictures are passed over. A broken link is kept, to be reported.
fn is_screenshot(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && !(name.starts_with('.') || name.ends_with(MARKED))
        && (path.is_file() || !path.exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_pictures_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = ["2.png", "10.PNG", "a.webp", "a 1.jpg", "Shot 9.gif", "shot 10.bmp"];
        for name in wanted.into_iter().chain(["2.txt", "._2.png", "2.marked.png"]) {
            fs::write(folder.path().join(name), "").unwrap();
        }
        fs::create_dir(folder.path().join("3.png")).unwrap();
        let expected = wanted.map(|name| Input::Picture(Source::File(folder.path().join(name))));
        assert_eq!(in_folder(folder.path()).unwrap(), expected);
    }

    #[test]
    fn wildcards_that_the_shell_left_are_expanded() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("My shots [old]");
        fs::create_dir(&folder).unwrap();
        for name in ["10.png", "2.png", "._2.png", "2.txt"] {
            fs::write(folder.join(name), "").unwrap();
        }
        let expanded = |pattern| expand(folder.join(pattern)).into_iter().collect::<Result<Vec<_>>>();
        let picture = |name| Input::Picture(Source::File(folder.join(name)));
        assert_eq!(expanded("*.png").unwrap(), ["2.png", "10.png"].map(picture));
        assert_eq!(expanded("?.png").unwrap(), [picture("2.png")]);
        assert!(expanded("*.gif").unwrap_err().to_string().contains("no picture or recording matches"));
    }
}

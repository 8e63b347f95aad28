//! Reruns the benchmarks. Their page is the only list of them, so its commands are the ones that run.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::iter::once;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const PAGE: &str = "docs/benchmarks.md";

#[derive(clap::Args)]
pub struct Args {
    /// A heading of the page, or its anchor [default: all]
    #[arg(value_name = "SECTION")]
    sections: Vec<String>,
}

/// A `##` heading, and the `sh` blocks between it and the next.
#[derive(Debug, PartialEq)]
struct Section<'a> {
    heading: &'a str,
    scripts: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let page = fs::read_to_string(PAGE)
        .with_context(|| format!("cannot read {PAGE}; run this from the repository's root"))?;
    let sections = parse(&page);
    let chosen = choose(&sections, &args.sections)?;
    let path = search_path()?;
    for Section { heading, scripts } in chosen {
        println!("\n## {heading}\n");
        for script in scripts {
            let status = Command::new("bash")
                .args(["-euxo", "pipefail", "-c", script])
                .env("PATH", &path)
                .status()
                .context("cannot start bash")?;
            ensure!(
                status.success(),
                "the last command of \"{heading}\" above failed ({status}); {PAGE} says what it needs"
            );
        }
    }
    Ok(())
}

fn parse(page: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        if let Some(heading) = line.strip_prefix("## ") {
            sections.push(Section { heading: heading.trim(), scripts: Vec::new() });
        } else if let Some(language) = line.trim().strip_prefix("```") {
            let block: Vec<_> = lines.by_ref().take_while(|line| line.trim() != "```").collect();
            if let ("sh", Some(section)) = (language, sections.last_mut()) {
                section.scripts.push(block.join("\n"));
            }
        }
    }
    sections
}

/// The sections with these names, or all if there is no name.
fn choose<'a>(sections: &'a [Section<'a>], names: &[String]) -> Result<Vec<&'a Section<'a>>> {
    if names.is_empty() {
        return Ok(sections.iter().collect());
    }
    let find = |name: &String| {
        sections.iter().find(|section| anchor(section.heading) == anchor(name)).with_context(|| {
            let known: Vec<_> = sections.iter().map(|section| anchor(section.heading)).collect();
            format!("{PAGE} has no section \"{name}\"; choose from: {}", known.join(", "))
        })
    };
    names.iter().map(find).collect()
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
}

/// `PATH` with this program's folder first, so that an installed `defuse` is never the one measured.
fn search_path() -> Result<OsString> {
    let mut folder = env::current_exe()?;
    folder.pop();
    ensure!(
        folder.join(format!("defuse{EXE_SUFFIX}")).is_file(),
        "there is no defuse in {}; build it with `cargo build --release --workspace`",
        folder.display()
    );
    let rest = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(once(folder).chain(env::split_paths(&rest)))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "\
# Benchmarks
```sh
lab benchmarks
```
## Win rates
```sh
## a comment
one
```
```text
## output
```
### Harder
```sh
two
```
## Speed, live
";

    #[test]
    fn a_section_has_only_its_own_sh_blocks() {
        let scripts = vec!["## a comment\none".to_owned(), "two".to_owned()];
        let expected = [
            Section { heading: "Win rates", scripts },
            Section { heading: "Speed, live", scripts: Vec::new() },
        ];
        assert_eq!(parse(SAMPLE), expected);
    }

    #[test]
    fn a_section_is_named_by_its_heading_or_anchor() {
        let sections = parse(SAMPLE);
        let chosen = choose(&sections, &["speed-live".into(), "Win rates".into()]).unwrap();
        assert_eq!(chosen, [&sections[1], &sections[0]]);
        assert_eq!(choose(&sections, &[]).unwrap().len(), 2);
        let error = choose(&sections, &["Win rates".into(), "luck".into()]).unwrap_err().to_string();
        assert!(error.ends_with("no section \"luck\"; choose from: win-rates, speed-live"), "{error}");
    }
}

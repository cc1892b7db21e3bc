//! A definition as a page of Markdown, with a picture for each table.

use dice_charts::internals::{markdown, visible};
use dice_core::Limits;
use serde::Serialize;

use super::definition::Definition;
use super::section::{Worker, Written};
use super::source::Source;
use crate::error::Result;
use crate::json;

pub struct Page {
    title: String,
    name: String,
    /// The pictures, then the page that shows them.
    pub files: Vec<File>,
}

/// A page or a picture, with its name in their folder.
#[derive(Debug, Serialize)]
pub struct File {
    format: u32,
    pub name: String,
    pub text: String,
}

impl Page {
    /// The `mark` is a comment, which starts the page and ends each picture.
    pub fn of(
        source: &Source,
        limits: Limits,
        options: &dice_odds::Options,
        mark: Option<&str>,
    ) -> Result<Self> {
        let Definition { title, about, sections, .. } = Definition::of(source)?;
        let paragraph = |about: &String| about.trim().to_owned();
        let mut blocks = vec![format!("# {}", markdown(&title))];
        blocks.extend(about.iter().map(paragraph));
        let mut files = Vec::new();
        for (section, number) in sections.iter().zip(1..) {
            let worked = Worker { section, source, limits, options }.work()?;
            let heading = markdown(&section.get_ref().title);
            blocks.push(format!("## {heading}"));
            blocks.extend(section.get_ref().about.iter().map(paragraph));
            blocks.push(notation(&worked.rolls));
            blocks.push(worked.table.to_markdown().trim_end().to_owned());
            if let Some(svg) = worked.svg {
                let name = format!("{}-{number}.svg", source.stem());
                blocks.push(format!("![{heading}]({})", link(&name)));
                files.push(File::picture(name, svg, mark));
            }
        }
        let name = format!("{}.md", source.stem());
        files.push(File::page(name.clone(), &blocks.join("\n\n"), mark));
        Ok(Self { title, name, files })
    }
}

impl File {
    pub fn is_page(&self) -> bool {
        self.name.ends_with(".md")
    }

    fn page(name: String, body: &str, mark: Option<&str>) -> Self {
        let mark = mark.map(|mark| format!("{mark}\n\n")).unwrap_or_default();
        Self { format: json::FORMAT, name, text: format!("{mark}{body}\n") }
    }

    fn picture(name: String, svg: String, mark: Option<&str>) -> Self {
        let mark = mark.map(|mark| format!("{mark}\n")).unwrap_or_default();
        Self { format: json::FORMAT, name, text: svg + &mark }
    }
}

/// The page that lists the others, and then says the `ending`.
pub fn index(pages: &[Page], mark: Option<&str>, ending: &str) -> File {
    let item = |page: &Page| format!("- [{}]({})\n", markdown(&page.title), link(&page.name));
    let items: String = pages.iter().map(item).collect();
    let body = format!("# Probability tables\n\n{items}\n{ending}");
    File::page("README.md".into(), body.trim_end(), mark)
}

/// The rolls as a block of code, fenced by more backticks than they hold in a row.
fn notation(rolls: &[Written]) -> String {
    let lines = rolls.iter().flat_map(|(name, text)| {
        let comment = name.map_or_else(String::new, |name| format!("  # {name}"));
        format!("{}{comment}", text.get_ref().trim()).lines().map(visible).collect::<Vec<_>>()
    });
    let code = lines.collect::<Vec<_>>().join("\n");
    let longest = code.split(|c| c != '`').map(str::len).fold(2, usize::max);
    format!("{fence}text\n{code}\n{fence}", fence = "`".repeat(longest + 1))
}

/// A file's name as a relative URL.
fn link(name: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(spell).collect()
}

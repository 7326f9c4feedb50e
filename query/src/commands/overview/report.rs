//! What `overview` gives, and its text.

use std::collections::HashMap;

use graph::SymbolKind;
use graph::paths::folder_of;
use schemars::JsonSchema;
use serde::Serialize;

use crate::report::{MergeRule, Report};
use crate::results::symbols::Hit;
use crate::roles::Role;
use crate::text::{BOLD, DIM, PLAIN, Writer, counted, first_of};

/// Lines are cut to about this many characters.
const WIDTH: usize = 118;
const WIDEST_NAME: usize = 40;
const ROOM_FOR_USES: usize = 60;
const ROOM_FOR_UPWARD_USES: usize = 36;
const MOST_NAMES_SET_APART: usize = 4;

/// A repository, a folder or a file at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    /// What it is about. It is empty for the whole repository.
    pub path: String,
    /// A sentence on that, from a manifest, a README or a module's comment.
    pub summary: Option<String>,
    /// How much code there is of each role. The first is the role that the layers are about.
    pub shares: Vec<Share>,
    /// The largest parts, from the top layer down. Those that are set apart come last.
    pub parts: Vec<Part>,
    /// How many parts there are in all.
    pub part_count: usize,
    /// How the `parts` depend on each other, the strongest first.
    pub dependencies: Vec<Dependency>,
    /// Where the code is entered, one for each file.
    pub entry_points: Vec<EntryPoint>,
    /// How many files have an entry point.
    pub entry_point_count: usize,
    /// The symbols here that the most files use.
    pub hubs: Vec<Hub>,
    /// With `--format`, the parts as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
    /// Similar paths, given only if `path` is no source file and holds none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<String>>,
}

/// All the code of one role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Share {
    /// The role.
    pub role: Role,
    /// How many source files have it.
    pub files: usize,
    /// How many lines those have.
    pub lines: usize,
    /// Their main languages, the most written first.
    pub languages: Vec<String>,
}

/// A folder or a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Part {
    /// Its path from the root. `overview` takes it, to look inside.
    pub path: String,
    /// The end of that path, as it is shown.
    pub name: String,
    /// Whether it is one file.
    pub is_file: bool,
    /// A part is the repository's own if any of its lines are.
    pub role: Role,
    /// It depends on no higher layer, and in layer 0 on no other part, but for what is upward. Null
    /// if it is set apart.
    pub layer: Option<usize>,
    /// How many source files of its role it has.
    pub files: usize,
    /// How many lines those have.
    pub lines: usize,
    /// The language of most of those lines.
    pub language: String,
    /// A sentence on what it is, from a manifest, a README or a module's comment.
    pub summary: Option<String>,
    /// The names of its largest folders and files. A folder's ends with a slash.
    pub contents: Vec<String>,
    /// The names of its most used definitions.
    pub symbols: Vec<String>,
}

/// One part needs another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Dependency {
    /// The path of the part that needs.
    pub from: String,
    /// The path of the part that is needed.
    pub to: String,
    /// In how many pairs of files the one imports or uses the other.
    pub count: usize,
    /// Whether it runs against the layers, and so closes a circle.
    pub is_upward: bool,
}

/// A place where code is entered from outside.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The symbol or file.
    #[serde(flatten)]
    pub hit: Hit,
    /// What makes it one.
    pub why: String,
}

/// A symbol that much else rests on.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hub {
    /// The symbol.
    #[serde(flatten)]
    pub hit: Hit,
    /// How many other files use it, without those that are set apart.
    pub users: usize,
}

impl Report for Overview {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram {
            return out.lines(diagram);
        }
        if let Some(similar) = &self.suggestions {
            return out.no_source_at(similar);
        }
        let Some((main, apart)) = self.shares.split_first() else {
            return out.line("There is no source file in a language that is read; see `status`.");
        };
        if !self.path.is_empty() {
            out.put(BOLD, &self.path).put(PLAIN, ": ");
        }
        let role = match main.role {
            Role::Own => String::new(),
            role => format!(", {}", label(role)),
        };
        out.line(&format!(
            "{} of {}{role}",
            size(main),
            main.languages.join(", ")
        ));
        if let Some(summary) = &self.summary {
            out.line(summary);
        }
        if self.parts.iter().any(|part| part.path != self.path) {
            self.write_layers(out);
        }
        self.write_set_apart(out, apart);
        self.write_entry_points(out);
        self.write_hubs(out);
    }
}

impl Overview {
    fn write_layers(&self, out: &mut Writer<'_>) {
        let layered: Vec<_> = self
            .parts
            .iter()
            .filter(|part| part.layer.is_some())
            .collect();
        let is_tied = |part: &&Part| {
            let mut all = self.dependencies.iter();
            all.any(|dependency| dependency.from == part.path || dependency.to == part.path)
        };
        let (tied, alone): (Vec<&Part>, Vec<&Part>) = layered.iter().copied().partition(is_tied);
        let widths = layered.iter().map(|part| shown_name(part).chars().count());
        let width = widths.max().unwrap_or(0).min(WIDEST_NAME);
        let by_path: HashMap<_, _> = layered.iter().map(|part| (&*part.path, *part)).collect();

        let mut heading = "Parts".to_owned();
        if let Some(plain) = layered.iter().find(|part| !part.name.contains('/'))
            && folder_of(&plain.path).len() > self.path.len()
        {
            heading = format!("Parts of {}", folder_of(&plain.path));
        }
        out.blank_line();
        out.put(BOLD, &heading);
        if tied.is_empty() {
            out.end();
        } else {
            out.note(
                ", in layers. → uses those below, in so many pairs of files; ↑ uses those above.",
            );
        }
        let mut layer = None;
        for part in &tied {
            let mut number = String::new();
            if layer != part.layer {
                layer = part.layer;
                number = layer.unwrap_or(0).to_string();
            }
            write_part(out, &number, part, width);
            self.write_uses(out, part, &by_path);
        }
        self.write_untied(out, alone, !tied.is_empty(), width);
        let shown: usize = layered.iter().map(|part| part.files).sum();
        let hidden = self
            .shares
            .first()
            .map_or(0, |main| main.files.saturating_sub(shown));
        if hidden > 0 && self.parts.len() < self.part_count {
            let files = counted(hidden, "file");
            out.note(&format!(
                "    Other parts have {files}; --limit {} shows all.",
                self.part_count
            ));
        }
    }

    /// Writes the `parts` that have no dependency. Beside layers, the tiny ones share a line.
    fn write_untied(
        &self,
        out: &mut Writer<'_>,
        parts: Vec<&Part>,
        has_layers: bool,
        width: usize,
    ) {
        let total = self.shares.first().map_or(0, |main| main.lines);
        let is_tiny = |part: &&Part| has_layers && part.lines * 100 < total;
        let (tiny, sizeable): (Vec<&Part>, Vec<&Part>) = parts.into_iter().partition(is_tiny);
        if has_layers && !sizeable.is_empty() {
            out.note("    Tied to none of these:");
        }
        for part in sizeable {
            write_part(out, "", part, width);
        }
        if !tiny.is_empty() {
            let names: Vec<_> = tiny.into_iter().map(shown_name).collect();
            out.note(&format!(
                "    Small, and tied to none: {}",
                first_of(&names, WIDTH - 30)
            ));
        }
    }

    fn write_uses(&self, out: &mut Writer<'_>, part: &Part, by_path: &HashMap<&str, &Part>) {
        // A neighbour in the same folder needs no folder in its name.
        let prefix = part
            .name
            .rfind('/')
            .map_or("", |slash| &part.name[..=slash]);
        let mut pieces = Vec::new();
        for (arrow, is_upward, room) in [
            ("→", false, ROOM_FOR_USES),
            ("↑", true, ROOM_FOR_UPWARD_USES),
        ] {
            let mut used = Vec::new();
            for dependency in &self.dependencies {
                if dependency.from == part.path
                    && dependency.is_upward == is_upward
                    && let Some(other) = by_path.get(&*dependency.to)
                {
                    let name = other.name.strip_prefix(prefix).unwrap_or(&other.name);
                    if part.is_file && other.is_file {
                        used.push(name.to_owned());
                    } else {
                        used.push(format!("{name} {}", dependency.count));
                    }
                }
            }
            if !used.is_empty() {
                pieces.push(format!("{arrow} {}", first_of(&used, room)));
            }
        }
        if !pieces.is_empty() {
            out.note(&format!("      {}", pieces.join("  ")));
        }
    }

    fn write_set_apart(&self, out: &mut Writer<'_>, shares: &[Share]) {
        if shares.is_empty() {
            return;
        }
        out.blank_line();
        out.put(BOLD, "Set apart").end();
        for share in shares {
            let parts = self.parts.iter().filter(|part| part.role == share.role);
            let mut names: Vec<_> = parts
                .clone()
                .take(MOST_NAMES_SET_APART)
                .map(shown_name)
                .collect();
            let named: usize = parts
                .take(MOST_NAMES_SET_APART)
                .map(|part| part.files)
                .sum();
            if names.is_empty() {
                names.push("within the parts".to_owned());
            } else if named < share.files {
                names.push(format!("and {}", counted(share.files - named, "more file")));
            }
            out.put(
                PLAIN,
                &format!("  {:<9}  {}", label(share.role), size(share)),
            );
            out.note(&format!(": {}", names.join(", ")));
        }
    }

    fn write_entry_points(&self, out: &mut Writer<'_>) {
        if self.entry_points.is_empty() {
            return;
        }
        out.blank_line();
        out.put(BOLD, "Entry points");
        if self.entry_points.len() < self.entry_point_count {
            out.put(
                DIM,
                &format!(
                    ", {} of {}",
                    self.entry_points.len(),
                    self.entry_point_count
                ),
            );
        }
        out.end();
        for EntryPoint { hit, why } in &self.entry_points {
            out.put(PLAIN, "  ")
                .stale_tag(hit.mark.stale)
                .place(&hit.mark.path, hit.line);
            if hit.kind != SymbolKind::File && !why.contains("route") {
                out.put(BOLD, &format!("  {}", hit.name));
            }
            out.line(&format!("  {why}"));
        }
    }

    fn write_hubs(&self, out: &mut Writer<'_>) {
        if self.hubs.is_empty() {
            return;
        }
        out.blank_line();
        out.put(BOLD, "Most used").note(", by how many other files");
        for Hub { hit, users } in &self.hubs {
            let id = hit.id.get(hit.mark.path.len() + 1..).unwrap_or(&hit.name);
            let name = id.split('~').next().unwrap_or(id);
            out.put(PLAIN, &format!("{users:>5}  "))
                .stale_tag(hit.mark.stale)
                .put(DIM, &format!("{} ", hit.kind.name()))
                .put(BOLD, name)
                .put(PLAIN, "  ")
                .place(&hit.mark.path, hit.line)
                .end();
        }
    }
}

fn write_part(out: &mut Writer<'_>, layer: &str, part: &Part, width: usize) {
    let files = if part.is_file {
        String::new()
    } else {
        counted(part.files, "file")
    };
    let size = format!(" {:>5} lines {files:>10}  ", rounded(part.lines));
    out.put(DIM, &format!("{layer:>2}  "))
        .put(BOLD, &format!("{:<width$}", shown_name(part)))
        .put(DIM, &size);
    let room = WIDTH.saturating_sub(width + size.len());
    match &part.summary {
        Some(summary) => out.put(PLAIN, &shortened(summary, room)),
        None if part.contents.len() > 1 => out.put(DIM, &listed(&part.contents, room)),
        None => out.put(DIM, &listed(&part.symbols, room)),
    };
    out.end_trimmed();
}

fn shown_name(part: &Part) -> String {
    let slash = if part.is_file { "" } else { "/" };
    format!("{}{slash}", part.name)
}

fn label(role: Role) -> &'static str {
    match role {
        Role::Own => "own",
        Role::Test => "tests",
        Role::Vendored => "vendored",
        Role::Generated => "generated",
    }
}

fn size(share: &Share) -> String {
    let lines = if share.lines == 1 { "line" } else { "lines" };
    format!(
        "{}, {} {lines}",
        counted(share.files, "file"),
        rounded(share.lines)
    )
}

/// `950`, `4.2k`, `157k`, `1.3M`
fn rounded(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        1000..9950 => format!("{:.1}k", count as f64 / 1e3),
        9950..999_500 => format!("{:.0}k", count as f64 / 1e3),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

/// As many of `names` as fit into `room` characters, in brackets, since they are no summary.
fn listed(names: &[String], room: usize) -> String {
    let mut length = 0;
    let fitting = names.iter().take_while(|name| {
        length += name.chars().count() + 2;
        length <= room
    });
    let fitting: Vec<_> = fitting.map(String::as_str).collect();
    if fitting.is_empty() {
        return String::new();
    }
    format!("({})", fitting.join(", "))
}

/// `text` in at most `room` characters. It is cut between words if it can be.
pub(super) fn shortened(text: &str, room: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(room) else {
        return text.to_owned();
    };
    let start = text[..end]
        .rsplit_once(' ')
        .map_or(&text[..end], |(words, _)| words);
    format!("{}…", start.trim_end_matches([',', ';', ':']))
}

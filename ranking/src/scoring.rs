//! Turns evidence into signals, each on a scale of about 0 to 1.

use graph::sqlite::{Catalog, UnitKind};
use graph::terms::{Field, Term, identifiers};
use graph::{SymbolKind, paths};

use crate::evidence::{Bm25, Evidence, FileEvidence, LINES_IN_A_BLOCK, UnitEvidence};
use crate::question::Question;
use crate::roles::{Interest, Role};
use crate::signals::{Signal, Signals};
use crate::units::Units;

/// A test or a page may match this much better than the best of the product's own code.
const MOST_OVER_BEST: f32 = 1.5;
/// A role that is clearly asked for has this share of its penalty as a bonus.
const BONUS_IF_ASKED: f32 = 0.5;
/// So many quoted phrases are half of the signal. That is a message of four words.
const HALF_QUOTED: f32 = 2.0;
/// These lengths, in terms, and this count of importers give a signal of 1.
const LONG_UNIT: f32 = 1000.0;
const LONG_FILE: f32 = 3000.0;
const MANY_IMPORTERS: f32 = 50.0;

/// What is the same for all units of a file.
#[derive(Clone, Copy)]
struct FileFacts {
    role: Role,
    name_share: f32,
    length: f32,
}

/// Scales the evidence for one question.
pub(crate) struct Scorer<'a> {
    catalog: &'a Catalog,
    /// It is set for each file with a match.
    files: Vec<Option<FileFacts>>,
    /// How much of its penalty each role gets, in the order of their declaration.
    penalties: [f32; 5],
    is_one_name: bool,
    best_fields: [Bm25; Field::OF_UNITS.len()],
    best_file: FileEvidence,
    title_rarity: f32,
    title_phrases: usize,
}

/// Brings a count to below 1. It gives a half for 1.
fn bounded(count: f32) -> f32 {
    count / (count + 1.0)
}

/// The logarithm of `count`, scaled so that `many` gives 1.
fn logarithmic(count: f32, many: f32) -> f32 {
    count.ln_1p() / many.ln_1p()
}

/// `own` as a share of `best`, which may be lower.
fn share(own: f32, best: f32) -> f32 {
    if own > 0.0 {
        (own / best).min(MOST_OVER_BEST)
    } else {
        0.0
    }
}

impl FileFacts {
    fn of(file: usize, units: &Units<'_>, evidence: &FileEvidence) -> Self {
        let indexed = &units.catalog.files[file];
        let mut name_share = 0.0;
        if evidence.name_terms > 0 {
            let name = paths::file_name(paths::without_extension(&indexed.path));
            let term_count = identifiers(name).flat_map(Term::words_of).count();
            name_share = evidence.name_terms as f32 / term_count.max(1) as f32;
        }
        Self {
            role: Role::of_file(indexed),
            name_share,
            length: logarithmic(units.file_lengths[file] as f32, LONG_FILE),
        }
    }
}

/// How much of its penalty `role` gets. A report that speaks of tests is seldom about one.
fn penalty(role: Role, question: &Question<'_>) -> f32 {
    let if_short = match role.interest(question.title()) {
        Interest::None => 1.0,
        Interest::Possible => 0.0,
        Interest::Clear => -BONUS_IF_ASKED,
    };
    if_short + (1.0 - if_short) * question.length()
}

impl<'a> Scorer<'a> {
    pub fn new(question: &Question<'_>, units: &Units<'a>, evidence: &Evidence) -> Self {
        let roles = [
            Role::Main,
            Role::Test,
            Role::Page,
            Role::Example,
            Role::Copy,
        ];
        let mut scorer = Self {
            catalog: units.catalog,
            files: vec![None; evidence.files.len()],
            penalties: roles.map(|role| penalty(role, question)),
            is_one_name: question.is_one_name(),
            best_fields: Default::default(),
            best_file: FileEvidence::default(),
            title_rarity: evidence.title_rarity,
            title_phrases: question.title_phrases.len(),
        };
        for unit in &evidence.units {
            let file = &evidence.files[unit.file];
            let facts = scorer.files[unit.file]
                .get_or_insert_with(|| FileFacts::of(unit.file, units, file));
            let role = facts.role.of_unit(&units.catalog.units[unit.unit]);
            if role != Role::Main && scorer.penalties[role as usize] > 0.0 {
                continue;
            }
            for (best, own) in scorer.best_fields.iter_mut().zip(unit.fields) {
                best.raise_to(own);
            }
            scorer.best_file.text.raise_to(file.text);
            scorer.best_file.folder.raise_to(file.folder);
        }
        scorer
    }

    pub fn role_of(&self, unit: &UnitEvidence) -> Option<Role> {
        let facts = self.files[unit.file]?;
        Some(facts.role.of_unit(&self.catalog.units[unit.unit]))
    }

    /// The signals of `unit`, which is in `file`.
    pub fn signals(&self, unit: &UnitEvidence, file: &FileEvidence) -> Signals {
        let mut signals = Signals::ZERO;
        let Some(facts) = self.files[unit.file] else {
            return signals;
        };
        let shape = &self.catalog.units[unit.unit];
        let own = |field: Field| unit.fields[field as usize];
        let best = |field: Field| self.best_fields[field as usize];
        let whole = |field| share(own(field).whole, best(field).whole);

        signals[Signal::Code] = whole(Field::Body);
        signals[Signal::Name] = whole(Field::Name);
        signals[Signal::Doc] = whole(Field::Doc);
        signals[Signal::Owner] = share(own(Field::Owner).title, best(Field::Owner).title);
        signals[Signal::File] = share(file.text.whole, self.best_file.text.whole);
        signals[Signal::FileForTitle] = share(file.text.title, self.best_file.text.title);
        signals[Signal::Folder] = share(file.folder.whole, self.best_file.folder.whole);
        signals[Signal::Coverage] = share(unit.covered, self.title_rarity);
        signals[Signal::NameShare] =
            share(unit.name_terms as f32, shape.length(Field::Name) as f32);
        signals[Signal::FileNameShare] = facts.name_share;

        signals[Signal::Named] = unit.named;
        signals[Signal::Definition] = f32::from(self.is_one_name && unit.named > 0.0);
        signals[Signal::Qualified] = unit.qualified;
        signals[Signal::FileDefines] = bounded(file.definitions);
        signals[Signal::FileNamed] = file.named;
        signals[Signal::Frame] = unit.frame;
        signals[Signal::Quoted] = bounded(unit.phrases / HALF_QUOTED);
        // One phrase in common is often chance, so it is not counted.
        let further_phrases = unit.title_phrases.saturating_sub(1);
        signals[Signal::Message] = share(further_phrases as f32, self.title_phrases as f32);
        signals[Signal::Pasted] = (unit.lines / LINES_IN_A_BLOCK).min(1.0).powi(2);

        signals[Signal::Called] = bounded(unit.callers);
        signals[Signal::Imported] = logarithmic(file.importers as f32, MANY_IMPORTERS);
        signals[Signal::Meaning] = unit.meaning;

        let length = shape.length(Field::Body) as f32;
        signals[Signal::Length] = logarithmic(length, LONG_UNIT).min(1.0);
        signals[Signal::FileLength] = facts.length;
        if let Some(signal) = signal_of_kind(shape.kind) {
            signals[signal] = 1.0;
        }
        let role = facts.role.of_unit(shape);
        if let Some(signal) = signal_of_role(role) {
            // What the text points at is asked for, whatever its role.
            let named = if unit.is_named_in_title {
                unit.named
            } else {
                0.0
            };
            let pointers = [named, unit.frame, file.named, signals[Signal::Pasted]];
            let pointed_at = pointers.into_iter().fold(0.0, f32::max);
            signals[signal] = self.penalties[role as usize].min(1.0 - pointed_at);
        }
        signals
    }
}

fn signal_of_kind(kind: UnitKind) -> Option<Signal> {
    use SymbolKind::{Constant, Field, File, Module, Type, Variable, Variant};
    match kind {
        UnitKind::Code(File | Module) => Some(Signal::TopLevel),
        UnitKind::Code(Constant | Variable | Variant | Field) => Some(Signal::Value),
        UnitKind::Code(kind) if kind.is_type() || kind == Type => Some(Signal::Type),
        UnitKind::Code(_) | UnitKind::Passage => None,
    }
}

fn signal_of_role(role: Role) -> Option<Signal> {
    match role {
        Role::Main => None,
        Role::Test => Some(Signal::Test),
        Role::Page => Some(Signal::Page),
        Role::Example | Role::Copy => Some(Signal::Secondary),
    }
}

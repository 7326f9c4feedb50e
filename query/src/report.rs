//! What a command's result supplies: its text form, and how several repositories' results merge.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;

use schemars::JsonSchema;
use serde::Serialize;
use staleness::{Class, Freshness};

use crate::page::{List, Matches, Pager};
use crate::text::{Writer, write_caveat};

/// One shape of `data`.
pub trait Report: Serialize + JsonSchema + Clone + Debug + Send + Sync + 'static {
    /// How the results of several repositories become one.
    const MERGE: MergeRule<Self>;

    /// Writes it for people.
    fn write_text(&self, out: &mut Writer<'_>);

    /// Writes it for a model, in as few tokens as will do. Things are named by their ids.
    fn write_terse(&self, out: &mut Writer<'_>) {
        self.write_text(out);
    }

    /// Writes what the reader must know of `classes`, after the text.
    fn write_freshness(&self, out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
        write_caveat(out, classes);
    }
}

/// Something whose entries can name the repository that they come from.
pub trait Tag {
    /// Sets `repo` on each entry.
    fn tag(&mut self, repo: &str);
}

/// A result whose lists run on from one repository to the next.
pub trait Join: Tag {
    /// Appends the lists of `other`, and adds its counts. What only one can have stays the first's.
    fn append(&mut self, other: Self);

    /// Keeps of each list what is on the page. The lists start at their first entries.
    fn cut(&mut self, pager: &mut Pager);
}

/// How the results of several repositories become one.
pub struct MergeRule<R>(Option<Joining<R>>);

struct Joining<R> {
    tag: fn(&mut R, &str),
    append: fn(&mut R, R),
    cut: fn(&mut R, &mut Pager),
}

impl<R> MergeRule<R> {
    /// Each repository's result is one entry of a list.
    pub(crate) const SIDE_BY_SIDE: Self = Self(None);

    /// The lists follow each other, with `repo` on each entry, and pages run across them.
    pub(crate) const fn join() -> Self
    where
        R: Join,
    {
        Self(Some(Joining {
            tag: R::tag,
            append: R::append,
            cut: R::cut,
        }))
    }
}

/// Makes a type an entry of a list, given the path to its `repo` field.
macro_rules! entry {
    ($type:ty, $($field:ident).+) => {
        impl $crate::report::Tag for $type {
            fn tag(&mut self, repo: &str) {
                self.$($field).+ = Some(repo.to_owned());
            }
        }
    };
}
pub(crate) use entry;

impl<T: Tag> Tag for Vec<T> {
    fn tag(&mut self, repo: &str) {
        for entry in self {
            entry.tag(repo);
        }
    }
}

impl<T: Tag> Tag for List<T> {
    fn tag(&mut self, repo: &str) {
        self.results.tag(repo);
    }
}

impl<T: Tag> Join for List<T> {
    fn append(&mut self, other: Self) {
        self.results.extend(other.results);
        self.total += other.total;
        self.truncated |= other.truncated;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.truncated = pager.cut("results", &mut self.results, self.total);
    }
}

impl<T: Tag> Tag for Matches<T> {
    fn tag(&mut self, repo: &str) {
        self.list.tag(repo);
    }
}

impl<T: Tag> Join for Matches<T> {
    fn append(&mut self, other: Self) {
        self.list.append(other.list);
        // Names are suggested only if the name matched nowhere.
        match (&mut self.suggestions, other.suggestions) {
            (Some(names), Some(more)) => names.extend(more),
            _ => self.suggestions = None,
        }
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.list.cut(pager);
    }
}

/// What a name that matches no plan or section gives.
pub type NoMatch = Matches<()>;

impl Tag for () {
    fn tag(&mut self, _: &str) {}
}

impl Report for NoMatch {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        out.matches_end(self);
    }
}

/// What a command returns: a [`Report`], or a choice between several.
pub trait Output: Serialize + JsonSchema {
    /// Whether its lists run on from one repository to the next.
    const IS_JOINED: bool;

    /// The report that it is, or holds.
    fn into_report(self) -> Box<dyn AnyReport>;
}

impl<R: Report> Output for R {
    const IS_JOINED: bool = R::MERGE.0.is_some();

    fn into_report(self) -> Box<dyn AnyReport> {
        Box::new(self)
    }
}

/// The answer about a plan or section, unless its name matched nothing.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "{T}_or_NoMatch")]
pub enum Lookup<T> {
    /// The answer.
    Found(T),
    /// An empty list, with similar names.
    NoMatch(NoMatch),
}

impl<T: Output> Output for Lookup<T> {
    const IS_JOINED: bool = T::IS_JOINED;

    fn into_report(self) -> Box<dyn AnyReport> {
        match self {
            Self::Found(found) => found.into_report(),
            Self::NoMatch(no_match) => no_match.into_report(),
        }
    }
}

/// A [`Report`] of any type.
pub trait AnyReport: Any + erased_serde::Serialize + Debug + Send + Sync {
    /// Writes it for people, with what they must know of `classes`.
    fn write(&self, out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>);

    /// See [`Report::write_terse`].
    fn write_terse(&self, out: &mut Writer<'_>);

    /// See [`Join::cut`]. A report that is not joined stays as it is.
    fn cut(&mut self, pager: &mut Pager);

    /// `each` as one report, if all are of this one's type and its rule is to join them.
    fn joined(&self, each: &[(&str, &dyn AnyReport)]) -> Option<Box<dyn AnyReport>>;
}

erased_serde::serialize_trait_object!(AnyReport);

impl<R: Report> AnyReport for R {
    fn write(&self, out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
        self.write_text(out);
        self.write_freshness(out, classes);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        Report::write_terse(self, out);
    }

    fn cut(&mut self, pager: &mut Pager) {
        if let Some(joining) = R::MERGE.0 {
            (joining.cut)(self, pager);
        }
    }

    fn joined(&self, each: &[(&str, &dyn AnyReport)]) -> Option<Box<dyn AnyReport>> {
        let joining = R::MERGE.0?;
        let mut all: Option<R> = None;
        for (repo, report) in each {
            let report: &dyn Any = *report;
            let mut report = report.downcast_ref::<R>()?.clone();
            (joining.tag)(&mut report, repo);
            match &mut all {
                Some(all) => (joining.append)(all, report),
                None => all = Some(report),
            }
        }
        Some(Box::new(all?))
    }
}

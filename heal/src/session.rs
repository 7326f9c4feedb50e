//! The one way to read. Retrying after damage and confirming a server's reads happen here alone.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use graph::sqlite::{FlowIndex, LexicalIndex, VectorIndex};
use graph::{Plan, PlanIndex, Section, StoreError};
use settings::Backend;
use staleness::{Class, Demand, Freshness, keep_worst};

use crate::classes::{CodeView, HealedPackage, Healer, Package, PlanView, Registry};
use crate::error::HealError;
use crate::healed::Healed;
use crate::mirror::ServerTrouble;
use crate::publish::{PublishError, PublishOptions, PublishReport, publish};
use crate::receipt::{Answered, Gap, Gathering, PublishedCommit, Receipt};
use crate::workspace::Workspace;

const RETRIES: usize = 2;

/// What kind of failure a read ended with.
#[derive(Debug)]
#[non_exhaustive]
pub enum Setback<'a> {
    /// A store could not be read.
    Store(&'a StoreError),
    /// The files changed under a read that compares with them.
    FilesChanged,
    /// Trying again would not help.
    Final,
}

/// An error that a read can end with.
pub trait ReadError: From<ServerTrouble> {
    /// Tells the session whether another try may help.
    fn setback(&self) -> Setback<'_>;
}

impl ReadError for HealError {
    fn setback(&self) -> Setback<'_> {
        match self {
            Self::Store(error) => Setback::Store(error),
            _ => Setback::Final,
        }
    }
}

/// How to read. A [`Demand`] converts into the usual options for it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What is wanted of the classes.
    pub demand: Demand,
    /// When the timeout began to count, if not with this read.
    pub started: Option<Instant>,
    /// Whether to claim a name on the server that another checkout owns.
    pub takes_over: bool,
    /// Whether the read may be run again. One that writes as it goes may not.
    pub is_repeatable: bool,
    /// Whether to check every record first, because damage that shows later can't be healed.
    pub checks_stores: bool,
}

impl From<Demand> for ReadOptions {
    fn from(demand: Demand) -> Self {
        Self {
            demand,
            started: None,
            takes_over: false,
            is_repeatable: true,
            checks_stores: false,
        }
    }
}

/// One try at a read. It heals each class when that is first asked for, and only then.
pub struct Session<'a> {
    healer: &'a Healer<'a>,
    registry: Registry<'a>,
    replica: OnceCell<Healed<CodeView>>,
    /// What was healed outside the registry: packages, a replica, and the classes of a refresh.
    others: RefCell<Vec<(Class, Healed<()>)>>,
    left_out: RefCell<BTreeSet<Class>>,
    warnings: RefCell<Vec<String>>,
    gaps: RefCell<Vec<Gap>>,
}

impl<'a> Session<'a> {
    fn new(healer: &'a Healer<'a>) -> Self {
        Self {
            healer,
            registry: Registry::new(healer),
            replica: OnceCell::new(),
            others: RefCell::default(),
            left_out: RefCell::default(),
            warnings: RefCell::default(),
            gaps: RefCell::default(),
        }
    }

    /// The repository.
    pub fn workspace(&self) -> &'a Workspace {
        self.healer.entry.workspace
    }

    /// The `code` class.
    pub fn code(&self) -> &Healed<CodeView> {
        self.registry.code()
    }

    /// The `code` class with a local store: in a checkout the same as `code`, else a replica of the server's.
    pub fn local_code(&self) -> &Healed<CodeView> {
        if self.workspace().settings().has_checkout {
            return self.code();
        }
        self.replica.get_or_init(|| {
            let healed = self.healer.replica();
            let report = (Class::Code, healed.without_view());
            self.others.borrow_mut().push(report);
            healed
        })
    }

    /// The `plan` class.
    pub fn plan(&self) -> &Healed<PlanView> {
        self.registry.plan()
    }

    /// The full-text index. It is no class of its own: if it is behind, the receipt says so of the
    /// classes that it follows.
    pub fn lexical(&self) -> &Healed<LexicalIndex> {
        self.registry.lexical()
    }

    /// The `embedding` class.
    pub fn embedding(&self) -> &Healed<VectorIndex> {
        self.registry.embedding()
    }

    /// The `cpg` class.
    pub fn cpg(&self) -> &Healed<FlowIndex> {
        self.registry.cpg()
    }

    /// Heals any class of the graph, and says how fresh it is.
    pub fn heal(&self, class: Class) -> &Freshness {
        match self.registry.heal(class) {
            Some(healed) => healed.freshness(),
            None => const { &Freshness::MISSING },
        }
    }

    /// The package of `section` of `plan`. The worst of a session's packages stands for them all.
    pub fn package(
        &self,
        index: &PlanIndex<'_>,
        plan: &Plan,
        section: &Section,
    ) -> Healed<HealedPackage> {
        let classes = (self.code(), self.plan());
        let healed = self
            .healer
            .heal_section_package(classes, index, plan, section);
        let report = (Class::Package, healed.without_view());
        self.others.borrow_mut().push(report);
        healed
    }

    /// The package that the sidecar of `section` holds, if that is fresh. It is not healed.
    pub fn kept_package(
        &self,
        index: &PlanIndex<'_>,
        plan: &Plan,
        section: &Section,
    ) -> Option<Package> {
        let classes = (self.code(), self.plan());
        let target = self.healer.package_target(classes, index, plan, section)?;
        target.kept()
    }

    /// The package of `section` as the graphs give it, whatever its sidecar holds. That is left as
    /// it is. `None` if the graphs are not stored here.
    pub fn generate_package(
        &self,
        index: &PlanIndex<'_>,
        plan: &Plan,
        section: &Section,
    ) -> Result<Option<Package>, StoreError> {
        let classes = (self.code(), self.plan());
        let target = self.healer.package_target(classes, index, plan, section);
        target.map(|target| target.generate()).transpose()
    }

    /// Heals `classes` and what they depend on, and keeps none of them open meanwhile.
    pub fn refresh(&self, classes: &[Class]) -> BTreeMap<Class, Freshness> {
        let mut freshness = BTreeMap::new();
        for (class, healed) in Registry::new(self.healer).heal_all(classes) {
            freshness.insert(class, healed.freshness.clone());
            self.others.borrow_mut().push((class, healed));
        }
        freshness
    }

    /// Sends a commit's graph to the server, unless that has a newer one. No timeout bounds it.
    pub fn publish(&self, options: PublishOptions<'_>) -> Result<PublishReport, PublishError> {
        let (report, warnings) = publish(self.healer, options)?;
        self.warnings.borrow_mut().extend(warnings);
        Ok(report)
    }

    /// Has the answer name the commit that is published of this repository, even if it is from a
    /// checkout's own files.
    pub fn tell_of_publication(&self) {
        let uses_server = self.workspace().settings().backend == Backend::Neo4j;
        if !uses_server || self.healer.connection().server().is_err() {
            return;
        }
        let mut contact = self.healer.contact.borrow_mut();
        contact.told = contact.last_seen.clone();
    }

    /// Has `class` inspected and not refreshed, whatever the session's demand. Call it before
    /// asking for the class.
    pub fn only_look_at(&self, class: Class) {
        self.registry.set_demand(class, Demand::Look);
    }

    /// Says that the answer does without `class` after all, so its staleness is not the answer's.
    /// Its warnings are kept.
    pub fn leave_out(&self, class: Class) {
        self.left_out.borrow_mut().insert(class);
    }

    /// Adds a warning to the answer.
    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.borrow_mut().push(warning.into());
    }

    /// Records something that the answer may lack.
    pub fn note_gap(&self, gap: Gap) {
        self.gaps.borrow_mut().push(gap);
    }

    /// How long the request may still wait for something else, such as a model's server.
    pub fn time_left(&self) -> Duration {
        self.healer.entry.deadline.time_left()
    }

    /// The Neo4j server, for a read that only it can answer. Classes that are asked for after this
    /// wait for it to catch up, unless the timeout was given as a flag. If the repository is
    /// published, they are that commit's and not the checkout's.
    pub fn server(&self) -> Result<Rc<neo4j::Server>, ServerTrouble> {
        self.healer.contact.borrow_mut().is_required = true;
        self.healer.connection().server()
    }

    /// Why the server did not serve, if it should have.
    pub fn server_trouble(&self) -> Option<ServerTrouble> {
        self.healer.contact.borrow().trouble.clone()
    }

    /// Adds the warnings of this try's heals to `receipt`. They count even if the read is tried
    /// again: a store that was rebuilt won't say so twice.
    fn record_heal_warnings(&self, receipt: &mut Receipt) {
        let mut warnings = Vec::new();
        for class in Class::ALL {
            if let Some(healed) = self.registry.healed(class) {
                warnings.extend_from_slice(healed.warnings());
            }
        }
        if let Some(lexical) = self.registry.healed_lexical() {
            warnings.extend_from_slice(&lexical.warnings);
        }
        for (_, healed) in self.others.borrow().iter() {
            warnings.extend_from_slice(&healed.warnings);
        }
        for warning in warnings {
            receipt.warn(warning);
        }
    }

    /// Adds the rest of what the last try drew on and noted to `receipt`.
    fn complete(self, receipt: &mut Receipt) {
        for class in Class::ALL {
            if let Some(healed) = self.registry.healed(class) {
                receipt.freshness.insert(class, healed.freshness().clone());
            }
        }
        if let Some(lexical) = self.registry.healed_lexical() {
            for class in Class::inline() {
                if let Some(own) = receipt.freshness.get_mut(&class) {
                    *own = own.seen_through(&lexical.freshness);
                }
            }
        }
        for (class, healed) in self.others.take() {
            keep_worst(&mut receipt.freshness, class, &healed.freshness);
        }
        for class in self.left_out.take() {
            receipt.freshness.remove(&class);
        }
        for warning in self.warnings.take() {
            receipt.warn(warning);
        }
        if let Some(ServerTrouble { reason, hint, .. }) = self.server_trouble() {
            receipt.warn(format!(
                "{reason}. This answer is from the local store; {hint}"
            ));
        }
        let told = self.healer.contact.borrow_mut().told.take();
        if let Some(publication) = told {
            let name = self.healer.entry.workspace.settings().name.clone();
            let commit = PublishedCommit::of(publication);
            receipt.published.insert(name, commit);
        }
        receipt.gaps = self.gaps.take();
    }
}

/// What went wrong under a read, so that its result doesn't count.
#[derive(Debug)]
enum Disturbance {
    ServerFailed(String),
    ServerMoved,
    Damage,
    FilesChanged,
}

impl Disturbance {
    /// What disturbed the try that just ended, with `setback` if it failed.
    fn take(healer: &Healer<'_>, setback: Option<Setback<'_>>) -> Option<Self> {
        let has_met_damage = healer.entry.take_damage_report();
        match setback {
            Some(Setback::Store(StoreError::Server(cause))) => {
                return Some(Self::ServerFailed(cause.clone()));
            }
            Some(Setback::Final) if !has_met_damage => return None,
            _ => {}
        }
        // A record that is missing because the server has moved on looks like damage.
        if !healer.connection().take_confirmation() {
            return Some(Self::ServerMoved);
        }
        match setback {
            Some(Setback::Store(StoreError::Damaged(_))) => Some(Self::Damage),
            _ if has_met_damage => Some(Self::Damage),
            Some(Setback::FilesChanged) => Some(Self::FilesChanged),
            _ => None,
        }
    }

    /// Sets `healer` up so that the next try isn't disturbed in the same way.
    fn avoid(&self, healer: &mut Healer<'_>) {
        match self {
            Self::ServerFailed(cause) => {
                healer.connection().give_up(cause);
            }
            Self::ServerMoved => {
                let mut contact = healer.contact.borrow_mut();
                contact.is_avoided = !contact.is_required;
            }
            Self::Damage => healer.entry.suspects_damage = true,
            Self::FilesChanged => {}
        }
    }
}

impl Workspace {
    /// Runs `read` in a session, and returns what it gave with the receipt of all that it drew on.
    ///
    /// If it meets damage, or a server that fails or moves on meanwhile, the classes are healed
    /// again and `read` runs again, a few times at most.
    ///
    /// ```
    /// use heal::{Demand, HealError, Workspace};
    ///
    /// let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("lib.py"), "def tax(): pass")?;
    /// let workspace = Workspace::new(settings::Settings::defaults(folder.path().to_owned()));
    ///
    /// let answered = workspace.read(Demand::Query, |session| match &session.code().view {
    ///     Some(code) => Ok(code.graph().counts()?.symbols),
    ///     None => Err(HealError::Other("there is no graph".to_owned())),
    /// })?;
    /// assert_eq!(*answered.value(), 1);
    /// assert!(!answered.receipt().is_stale());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read<T, E: ReadError>(
        &self,
        options: impl Into<ReadOptions>,
        mut read: impl FnMut(&Session<'_>) -> Result<T, E>,
    ) -> Result<Answered<T>, E> {
        let mut receipt = [Receipt::blank()];
        let read_one = |sessions: &[Session<'_>]| read(&sessions[0]);
        let value = read_all(&[self], options.into(), &mut receipt, read_one)?;
        let [receipt] = receipt;
        Ok(Answered { value, receipt })
    }

    /// The names of the repositories that the Neo4j server has. No class is read for this.
    pub fn repositories_on_server(&self) -> Result<Vec<String>, ServerTrouble> {
        let healer = Healer::new(self, Demand::Query);
        let connection = healer.connection();
        let names = connection.server()?.repo_names();
        names.map_err(|error| connection.give_up(&error.to_string()))
    }
}

impl Gathering {
    /// Runs `read` with a session of each of the named `repositories`, and takes in their receipts.
    /// It is tried again as [`Workspace::read`] tries, whichever of them is disturbed.
    pub fn read_together<T, E: ReadError>(
        &mut self,
        repositories: &[(String, Workspace)],
        options: impl Into<ReadOptions>,
        read: impl FnMut(&[Session<'_>]) -> Result<T, E>,
    ) -> Result<T, E> {
        let workspaces: Vec<_> = repositories.iter().map(|(_, one)| one).collect();
        let mut receipts = vec![Receipt::blank(); workspaces.len()];
        let value = read_all(&workspaces, options.into(), &mut receipts, read)?;
        for ((name, _), receipt) in repositories.iter().zip(receipts) {
            self.include(name, Answered { value: (), receipt });
        }
        Ok(value)
    }
}

/// Runs `read` with a session of each of `workspaces`, and fills in their `receipts`.
fn read_all<T, E: ReadError>(
    workspaces: &[&Workspace],
    options: ReadOptions,
    receipts: &mut [Receipt],
    mut read: impl FnMut(&[Session<'_>]) -> Result<T, E>,
) -> Result<T, E> {
    let mut healers = Vec::new();
    for (workspace, receipt) in workspaces.iter().zip(&mut *receipts) {
        let mut healer = Healer::new(workspace, options.demand);
        if let Some(started) = options.started {
            healer.entry.deadline.count_from(started);
        }
        healer.entry.suspects_damage = options.checks_stores;
        healer.contact.borrow_mut().takes_over = options.takes_over;
        healers.push(healer);
        let warnings = &workspace.settings().file_warnings;
        receipt.warnings.clone_from(warnings);
    }
    let mut retries_left = if options.is_repeatable { RETRIES } else { 0 };
    loop {
        let sessions: Vec<_> = healers.iter().map(Session::new).collect();
        let result = read(&sessions);
        let mut disturbances = Vec::new();
        for (session, receipt) in sessions.iter().zip(&mut *receipts) {
            session.record_heal_warnings(receipt);
            let setback = result.as_ref().err().map(ReadError::setback);
            disturbances.push(Disturbance::take(session.healer, setback));
        }
        if retries_left > 0 && disturbances.iter().any(Option::is_some) {
            retries_left -= 1;
            drop(sessions);
            for (healer, disturbance) in healers.iter_mut().zip(disturbances) {
                if let Some(disturbance) = disturbance {
                    tracing::debug!(?disturbance, "the read is tried again");
                    disturbance.avoid(healer);
                }
            }
            continue;
        }
        let has_moved = |one: &Option<_>| matches!(one, Some(Disturbance::ServerMoved));
        if disturbances.iter().any(has_moved) {
            return Err(server_moved(options).into());
        }
        let value = result?;
        for (session, receipt) in sessions.into_iter().zip(receipts) {
            session.complete(receipt);
        }
        return Ok(value);
    }
}

fn server_moved(options: ReadOptions) -> ServerTrouble {
    let (reason, hint) = if options.is_repeatable {
        (
            "the graph on the server keeps changing",
            "ask again in a moment",
        )
    } else {
        (
            "the graph changed on the server while it was being read",
            "discard the output and ask again",
        )
    };
    ServerTrouble {
        reason: reason.to_owned(),
        hint,
        is_conflict: false,
    }
}

#[cfg(test)]
mod tests;

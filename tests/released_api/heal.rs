//! The public items of `heal`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use heal::{
    Action, CodeView, Demand, Freshness, HealError, Healed, HealedPackage, Healer, Keeper, Package,
    PackageChange, PackageError, Phase, PlanView, Progress, ServerTrouble, Sidecar, State,
    Timestamp, Work, WorkerCommand, Workspace, content, embedding_model, endpoint_of,
    heal_section_package, run_worker,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checks::{any, implements, unit_variants, variant_fields};

fn functions_and_constants() {
    let _: fn(&settings::Settings) -> models::EmbeddingModel = embedding_model;
    let _: fn(&settings::ModelSettings) -> Option<models::Endpoint> = endpoint_of;
    let _: fn() -> bool = run_worker;
}

fn re_exports() {
    let _: Package = any::<content::Package>();
}

fn call_heal_section_package(
    plan_dir: impl AsRef<Path>,
    section_id: &str,
    freshness_ttl: Duration,
) -> Result<(HealedPackage, Freshness), PackageError> {
    heal_section_package(plan_dir, section_id, freshness_ttl)
}

fn action_type() {
    implements!(Action: Copy, Debug, Ord, Serialize, Send, Sync);
    unit_variants!(Action: None, Refreshed, Generated);
}

fn code_view_type() {
    let _: fn(&CodeView) -> &dyn graph::CodeGraph = CodeView::graph;
    let _: fn(&CodeView) -> &dyn graph::CodeGraph = CodeView::nearest;
    let _: fn(&CodeView, usize) -> graph::Result<Vec<graph::Name>> = CodeView::partial_files;
    let _: fn(&CodeView, &str) -> graph::Result<BTreeSet<graph::Name>> =
        CodeView::files_with_unparsed;
    let _: fn(&CodeView) -> graph::Result<Cow<'_, staleness::Manifest>> = CodeView::manifest;
}

fn demand_type() {
    implements!(Demand: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Demand: Query, Look, Fresh);
    let _ = Demand::Refresh {
        force: any::<bool>(),
    };
}

fn freshness_type(it: Freshness) {
    implements!(Freshness: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: State = it.state;
    let _: Action = it.action;
    let _: Option<u64> = it.generation;
    let _: Option<String> = it.head;
    let _: Option<String> = it.git_sha;
    let _: Option<Timestamp> = it.indexed_at;
    let _: Option<staleness::StaleReason> = it.reason;
    let _: Option<String> = it.error;
    let _: Option<Timestamp> = it.stale_since;
    let _: Option<usize> = it.changed_files;
    let _: Option<Work> = it.work;
    let _: fn(&Freshness, &Freshness) -> Freshness = Freshness::seen_through;
    let _: fn(&Freshness, &Freshness) -> bool = Freshness::is_worse_than;
    let _: Freshness = Freshness::MISSING;
}

fn heal_error_type() {
    implements!(HealError: std::error::Error, From<graph::StoreError>, From<models::ModelError>, From<staleness::ScanError>, From<ServerTrouble>, Send, Sync);
    unit_variants!(HealError: OutOfTime);
    let _: fn(graph::StoreError) -> HealError = HealError::Store;
    let _: fn(String) -> HealError = HealError::DamagedDependency;
    let _: fn(models::ModelError) -> HealError = HealError::Model;
    let _: fn(staleness::ScanError) -> HealError = HealError::Scan;
    variant_fields!(HealError::State {
        path: PathBuf,
        source: io::Error
    });
    let _: fn(String) -> HealError = HealError::Other;
}

fn healed_type<View>(it: Healed<View>) {
    let _: Option<View> = it.view;
    let _: Freshness = it.freshness;
    let _: Vec<staleness::Change> = it.changes;
    let _: Vec<String> = it.warnings;
    let _: Option<SystemTime> = it.aged_before;
    let _: for<'s> fn(&'s Healed<View>, &str) -> Option<&'s staleness::Change> = Healed::change_of;
}

fn healed_package_type(it: HealedPackage) {
    implements!(HealedPackage: Clone, Debug, Send, Sync);
    let _: PathBuf = it.path;
    let _: Sidecar = it.sidecar;
    let _: PackageChange = it.change;
}

fn healer_type<'a>() {
    implements!(Healer<'static>: Clone, Debug);
    let _: fn(&Healer<'a>) -> Healed<CodeView> = Healer::code;
    let _: fn(&Healer<'a>, &Healed<CodeView>) -> Healed<PlanView> = Healer::plan;
    let _: fn(
        &Healer<'a>,
        &Healed<CodeView>,
        &Healed<PlanView>,
    ) -> Healed<graph::sqlite::LexicalIndex> = Healer::lexical;
    let _: fn(&Healer<'a>, &[staleness::Class]) -> BTreeMap<staleness::Class, Healed<()>> =
        Healer::classes;
    let _: fn(&Healer<'a>, Instant) = Healer::count_from;
    let _: fn(&Healer<'a>) -> Duration = Healer::time_left;
    let _: fn(&Healer<'a>) -> bool = Healer::has_met_damage;
    let _: fn(&mut Healer<'a>) = Healer::suspect_damage;
    let _: fn(
        &Healer<'a>,
        (&Healed<CodeView>, &Healed<PlanView>),
        &graph::PlanIndex<'_>,
        &graph::Plan,
        &graph::Section,
    ) -> Healed<HealedPackage> = Healer::heal_section_package;
    let _: fn(&Healer<'a>) = Healer::require_server;
    let _: fn(&Healer<'a>) = Healer::take_over;
    let _: fn(&Healer<'a>) -> Option<ServerTrouble> = Healer::server_trouble;
    let _: fn(&Healer<'a>, &str) -> ServerTrouble = Healer::give_up_server;
    let _: fn(&Healer<'a>) -> bool = Healer::reads_hold;
    let _: fn(&Healer<'a>, bool) = Healer::avoid_server;
    let _: fn(&Healer<'a>) -> Result<Rc<neo4j::Server>, ServerTrouble> = Healer::server;
}

fn call_healer_embedding<'a, Code, Plan>(
    it: &Healer<'a>,
    code: &Healed<Code>,
    plan: &Healed<Plan>,
) -> Healed<graph::sqlite::VectorIndex> {
    Healer::embedding(it, code, plan)
}

fn call_healer_cpg<'a, View>(
    it: &Healer<'a>,
    code: &Healed<View>,
) -> Healed<graph::sqlite::FlowIndex> {
    Healer::cpg(it, code)
}

fn keeper_type() {
    implements!(Keeper: Debug, Send, Sync);
}

fn call_keeper_start(
    current: impl Fn() -> Option<Workspace> + Send + 'static,
    builds: bool,
) -> Keeper {
    Keeper::start(current, builds)
}

fn package_type(it: Package) {
    implements!(Package: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.plan;
    let _: content::SectionSummary = it.section;
    let _: String = it.goal;
    let _: Vec<String> = it.success_criteria;
    let _: Vec<content::OpenItem> = it.open_items;
    let _: Vec<content::SectionSummary> = it.blockers;
    let _: Vec<String> = it.files;
    let _: Vec<content::MentionedSymbol> = it.symbols;
    let _: Vec<content::RelatedDoc> = it.docs;
    let _: Vec<content::RelatedSection> = it.related_sections;
    let _: Vec<content::UnresolvedMention> = it.unresolved;
    let _: BTreeMap<String, usize> = it.cut;
}

fn package_change_type() {
    implements!(PackageChange: Copy, Debug, Eq, Serialize, Send, Sync);
    unit_variants!(PackageChange: Nothing, Stamp, Content);
}

fn package_error_type() {
    implements!(PackageError: std::error::Error, From<settings::SettingsError>, From<graph::StoreError>, Send, Sync);
    let _: fn(settings::SettingsError) -> PackageError = PackageError::Settings;
    let _: fn(PathBuf) -> PackageError = PackageError::NoSuchPlan;
    let _: fn(String) -> PackageError = PackageError::NoSuchSection;
    let _: fn(String) -> PackageError = PackageError::Failed;
}

fn phase_type() {
    implements!(Phase: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Phase: Waiting, Extracting, Linking, Sending, Downloading, Embedding, Analysing);
}

fn plan_view_type() {
    let _: fn(&PlanView) -> &dyn graph::PlanGraph = PlanView::graph;
    let _: fn(&PlanView, &str) -> graph::Result<String> = PlanView::source;
    let _: fn(&PlanView) -> graph::Result<Vec<(String, staleness::SkipReason)>> = PlanView::skipped;
}

struct OutsideProgress;

impl Progress for OutsideProgress {}

fn progress() {
    let _: &dyn Progress = &OutsideProgress;
    let _: fn(&OutsideProgress, Phase, usize) = OutsideProgress::begin;
    let _: fn(&OutsideProgress, usize) = OutsideProgress::advance_by;
    let _: fn(&OutsideProgress) = OutsideProgress::advance;
    let _: fn(&OutsideProgress, &str, Option<Action>, Duration) = OutsideProgress::healed;
    let _: fn(&OutsideProgress) = OutsideProgress::end;
}

fn server_trouble_type(it: ServerTrouble) {
    implements!(ServerTrouble: Clone, Debug, Eq, Send, Sync);
    let _: String = it.reason;
    let _: &'static str = it.hint;
    let _: bool = it.is_conflict;
}

fn sidecar_type(it: Sidecar) {
    implements!(Sidecar: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: u32 = it.format_version;
    let _: String = it.generated_at_sha;
    let _: String = it.code_head;
    let _: String = it.plan_head;
    let _: String = it.package_digest;
    let _: Package = it.package;
}

fn state_type() {
    implements!(State: Copy, Debug, Ord, Serialize, Send, Sync);
    unit_variants!(State: Fresh, Unverified, Stale, Missing);
}

fn timestamp_type(it: Timestamp) {
    implements!(Timestamp: Copy, Debug, Ord, Display, Serialize, Send, Sync);
    let _: SystemTime = it.0;
}

fn work_type(it: Work) {
    implements!(Work: Copy, Debug, Default, Eq, Serialize, Send, Sync);
    let _: usize = it.extracted_files;
    let _: usize = it.linked_files;
    let _: Option<usize> = it.embedded_texts;
    let _: Option<usize> = it.analysed_functions;
}

fn worker_command_type() {
    implements!(WorkerCommand: Clone, Debug, Send, Sync);
    let _ = WorkerCommand {
        program: any::<PathBuf>(),
        arguments: any::<Vec<OsString>>(),
    };
}

fn workspace_type() {
    implements!(Workspace: Clone, Debug, Send, Sync);
    let _: fn(&Workspace) -> Option<staleness::WatchReport> = Workspace::watch_report;
    let _: fn(settings::Settings) -> Workspace = Workspace::new;
    let _: fn(Workspace, WorkerCommand) -> Workspace = Workspace::with_worker;
    let _: fn(Workspace) -> Workspace = Workspace::watched;
    let _: fn(Workspace, Arc<dyn Progress>) -> Workspace = Workspace::with_progress;
    let _: fn(&Workspace, &Path) -> Workspace = Workspace::with_state_in;
    let _: fn(&Workspace, settings::Settings) -> Workspace = Workspace::for_other;
    let _: fn(&Workspace) -> &settings::Settings = Workspace::settings;
    let _: fn(&Workspace) -> &Path = Workspace::state_folder;
    let _: fn(&Workspace, staleness::Class) -> bool = Workspace::has_built;
    let _: fn(&Workspace, Demand) -> Healer<'_> = Workspace::healer;
}

fn content_mentioned_symbol_type(it: content::MentionedSymbol) {
    implements!(content::MentionedSymbol: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.id;
    let _: String = it.name;
    let _: graph::SymbolKind = it.kind;
    let _: String = it.path;
    let _: u32 = it.line;
    let _: String = it.signature;
    let _: Vec<String> = it.callers;
    let _: Vec<String> = it.callees;
    let _: Vec<String> = it.tests;
}

fn content_open_item_type(it: content::OpenItem) {
    implements!(content::OpenItem: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.text;
    let _: graph::Stage = it.stage;
    let _: u32 = it.line;
}

fn content_related_doc_type(it: content::RelatedDoc) {
    implements!(content::RelatedDoc: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.path;
    let _: u32 = it.line;
    let _: graph::EdgeClass = it.class;
    let _: Vec<String> = it.shared;
}

fn content_related_section_type(it: content::RelatedSection) {
    implements!(content::RelatedSection: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: content::SectionSummary = it.section;
    let _: Vec<String> = it.shared;
}

fn content_section_summary_type(it: content::SectionSummary) {
    implements!(content::SectionSummary: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.id;
    let _: String = it.title;
    let _: String = it.status;
    let _: String = it.path;
}

fn content_unresolved_mention_type(it: content::UnresolvedMention) {
    implements!(content::UnresolvedMention: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.text;
    let _: u32 = it.line;
    let _: Vec<String> = it.candidates;
}

//! The public items of `query`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use query::{
    Across, Action, Answer, BaseRate, Blocks, Branch, BugEntry, Call, CallView, Calls, Chain,
    ChainOptions, Citation, Class, Command, CommitEntry, Confidence, ControlNode, Counts, Dag,
    Data, Definition, Deleted, DiagramFormat, Difference, EdgeClass, EdgeKind, Envelope, Example,
    Explanation, ExportError, Flow, FlowAnswer, FlowOptions, Freshness, Hit, Impact, ImpactOptions,
    Keeper, Link, List, Mark, Matches, Mentioner, Package, PackageChange, PackageEntry, Page,
    Phase, Placing, PlanCounts, PlanPart, PlanStatus, PlanSummary, Progress, Reaching, Refreshed,
    RepoEntry, ReposChange, Request, Retrieval, SCHEMA_VERSION, SearchFilter, SearchHit,
    SearchMode, SearchOptions, SearchResults, SectionPackage, SectionStatus, Service, Side,
    SidecarReport, SkipReason, Skipped, Stage, StaleCause, StaleOptions, StalePage, StaleReason,
    StaleReport, State, StatementKind, Status, Step, Successor, SymbolKind, SymbolPlans, Table,
    TextUnit, Timestamp, Touch, Traversal, Unavailable, UnresolvedSite, Use, Uses, Verification,
    WorkerCommand, Workspace, content, counted, explanation, json_line, languages, printable,
    run_worker, schemas, why_skipped,
};
use serde::Serialize;
use serde_json::Value;

use crate::checks::{any, implements, unit_variants};

fn functions_and_constants() {
    let _: u32 = SCHEMA_VERSION;
    let _: fn(usize, &str) -> String = counted;
    let _: fn(staleness::Class, &heal::Freshness) -> String = explanation;
    let _: fn(&str) -> Cow<'_, str> = printable;
    let _: fn() -> Vec<(&'static str, &'static [&'static str], schemars::Schema)> = schemas;
    let _: fn(staleness::SkipReason) -> &'static str = why_skipped;
}

fn re_exports() {
    let _: heal::Action = any::<Action>();
    let _: graph::flow::Branch = any::<Branch>();
    let _: staleness::Class = any::<Class>();
    let _: graph::Confidence = any::<Confidence>();
    let _: graph::Counts = any::<Counts>();
    let _: graph::EdgeClass = any::<EdgeClass>();
    let _: graph::EdgeKind = any::<EdgeKind>();
    let _: heal::Freshness = any::<Freshness>();
    let _: heal::Keeper = any::<Keeper>();
    let _: heal::Package = any::<Package>();
    let _: heal::PackageChange = any::<PackageChange>();
    let _: heal::Phase = any::<Phase>();
    let _: &dyn heal::Progress = any::<&dyn Progress>();
    let _: staleness::SkipReason = any::<SkipReason>();
    let _: graph::Stage = any::<Stage>();
    let _: staleness::StaleReason = any::<StaleReason>();
    let _: heal::State = any::<State>();
    let _: graph::flow::StatementKind = any::<StatementKind>();
    let _: graph::SymbolKind = any::<SymbolKind>();
    let _: graph::TextUnit = any::<TextUnit>();
    let _: heal::Timestamp = any::<Timestamp>();
    let _: heal::WorkerCommand = any::<WorkerCommand>();
    let _: heal::Workspace = any::<Workspace>();
    let _: heal::content::Package = any::<content::Package>();
    let _: heal::content::SectionSummary = any::<content::SectionSummary>();
    let _: heal::content::OpenItem = any::<content::OpenItem>();
    let _: heal::content::MentionedSymbol = any::<content::MentionedSymbol>();
    let _: heal::content::RelatedDoc = any::<content::RelatedDoc>();
    let _: heal::content::RelatedSection = any::<content::RelatedSection>();
    let _: heal::content::UnresolvedMention = any::<content::UnresolvedMention>();
    let _: fn() -> BTreeSet<&'static str> = languages;
    let _: fn() -> bool = run_worker;
}

fn call_json_line(value: &impl Serialize) -> serde_json::Result<String> {
    json_line(value)
}

fn across_type(it: Across) {
    implements!(Across: Clone, Debug, Serialize, Send, Sync);
    let _: Vec<(String, Data)> = it.0;
}

fn answer_type(it: Answer) {
    implements!(Answer: Clone, Debug, Serialize, Send, Sync);
    let _: Data = it.data;
    let _: u32 = it.schema_version;
    let _: bool = it.stale;
    let _: BTreeMap<staleness::Class, heal::Freshness> = it.freshness;
    let _: BTreeMap<String, BTreeMap<staleness::Class, heal::Freshness>> = it.repos;
    let _: Vec<String> = it.warnings;
}

fn base_rate_type(it: BaseRate) {
    implements!(BaseRate: Copy, Debug, Default, PartialEq, Serialize, Send, Sync);
    let _: usize = it.edges;
    let _: usize = it.stale;
    let _: f64 = it.rate;
}

fn blocks_type(it: Blocks) {
    implements!(Blocks: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: List<Link> = it.blockers;
    let _: PlanPart = it.target;
    let _: Vec<Link> = it.dependents;
    let _: usize = it.dependent_count;
    let _: Vec<Vec<String>> = it.cycles;
    let _: Vec<String> = it.hints;
}

fn bug_entry_type(it: BugEntry) {
    implements!(BugEntry: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: String = it.title;
    let _: String = it.severity;
    let _: &'static str = it.status;
    let _: String = it.section;
    let _: u32 = it.line;
    let _: Mark = it.mark;
}

fn call_type(it: Call) {
    implements!(Call: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Hit = it.hit;
    let _: String = it.call_path;
    let _: Vec<u32> = it.call_lines;
    let _: Vec<String> = it.call_text;
    let _: usize = it.call_count;
    let _: graph::Confidence = it.confidence;
    let _: usize = it.depth;
    let _: Vec<String> = it.via;
    let _: bool = it.dispatch;
    let _: Vec<String> = it.through;
}

fn call_view_type() {
    implements!(CallView: Copy, Debug, Default, Eq, Send, Sync);
    let _ = CallView {
        skips_tests: any::<bool>(),
        format: any::<DiagramFormat>(),
    };
}

fn calls_type(it: Calls) {
    implements!(Calls: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: Matches<Call> = it.matches;
    let _: Vec<Hit> = it.targets;
    let _: usize = it.target_count;
    let _: Vec<UnresolvedSite> = it.unresolved;
    let _: usize = it.unresolved_count;
    let _: Option<String> = it.diagram;
}

fn chain_type(it: Chain) {
    implements!(Chain: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: Matches<Call> = it.matches;
    let _: Option<Hit> = it.end;
    let _: Option<String> = it.diagram;
}

fn chain_options_type() {
    implements!(ChainOptions: Clone, Debug, Default, Eq, Send, Sync);
    let _ = ChainOptions {
        from: any::<String>(),
        to: any::<String>(),
        view: any::<CallView>(),
    };
}

fn citation_type(it: Citation) {
    implements!(Citation: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: usize = it.marker;
    let _: String = it.id;
    let _: String = it.title;
    let _: Option<String> = it.relation;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: Mark = it.mark;
}

fn command_type() {
    implements!(Command: Clone, Debug, Eq, Send, Sync);
    unit_variants!(Command: Status, Verify, Plans);
    let _ = Command::Refresh {
        classes: any::<Vec<staleness::Class>>(),
        force: any::<bool>(),
        take_over: any::<bool>(),
    };
    let _ = Command::Symbols {
        text: any::<String>(),
        kind: any::<Option<graph::SymbolKind>>(),
    };
    let _ = Command::FileSymbols {
        fragment: any::<String>(),
    };
    let _ = Command::Show {
        symbol: any::<String>(),
    };
    let _: fn(Traversal) -> Command = Command::Callers;
    let _: fn(Traversal) -> Command = Command::Callees;
    let _: fn(ImpactOptions) -> Command = Command::Impact;
    let _: fn(ChainOptions) -> Command = Command::Path;
    let _: fn(Traversal) -> Command = Command::References;
    let _: fn(Traversal) -> Command = Command::Implementations;
    let _ = Command::Importers {
        path: any::<String>(),
    };
    let _ = Command::Cypher {
        query: any::<String>(),
        parameters: any::<Vec<(String, String)>>(),
    };
    let _: fn(Option<ReposChange>) -> Command = Command::Repos;
    let _: fn(SearchOptions) -> Command = Command::Search;
    let _: fn(SearchOptions) -> Command = Command::Ask;
    let _ = Command::Similar {
        symbol: any::<String>(),
        filter: any::<SearchFilter>(),
        example: any::<Option<Box<Example>>>(),
    };
    let _ = Command::Cfg {
        symbol: any::<String>(),
        format: any::<DiagramFormat>(),
    };
    let _ = Command::Slice {
        place: any::<String>(),
        is_forward: any::<bool>(),
        is_local: any::<bool>(),
    };
    let _: fn(FlowOptions) -> Command = Command::Flows;
    let _ = Command::PlanStatus {
        plan: any::<String>(),
    };
    let _ = Command::Blocks {
        id: any::<String>(),
    };
    let _ = Command::BugsFor {
        plan: any::<String>(),
        only_open: any::<bool>(),
    };
    let _ = Command::SymbolPlans {
        symbol: any::<String>(),
    };
    let _ = Command::Dag {
        plan: any::<String>(),
        format: any::<DiagramFormat>(),
    };
    let _ = Command::Package {
        plan: any::<String>(),
        section: any::<Option<String>>(),
    };
    let _: fn(StaleOptions) -> Command = Command::Stale;
    let _ = Command::Touching {
        paths: any::<Vec<String>>(),
        since: any::<Option<String>>(),
    };
}

fn commit_entry_type(it: CommitEntry) {
    implements!(CommitEntry: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.sha;
    let _: heal::Timestamp = it.at;
    let _: String = it.subject;
}

fn control_node_type(it: ControlNode) {
    implements!(ControlNode: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: u32 = it.id;
    let _: graph::flow::StatementKind = it.kind;
    let _: Step = it.step;
    let _: Vec<Successor> = it.successors;
    let _: Vec<u32> = it.controlled_by;
    let _: Vec<Reaching> = it.definitions;
}

fn dag_type(it: Dag) {
    implements!(Dag: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.plan;
    let _: &'static str = it.format;
    let _: String = it.diagram;
    let _: Vec<Vec<String>> = it.cycles;
}

fn data_type() {
    implements!(Data: Clone, Debug, Serialize, Send, Sync);
    let _: fn(Status) -> Data = Data::Status;
    let _: fn(Refreshed) -> Data = Data::Refreshed;
    let _: fn(Verification) -> Data = Data::Verification;
    let _: fn(Matches<Hit>) -> Data = Data::Symbols;
    let _: fn(Matches<Definition>) -> Data = Data::Definitions;
    let _: fn(Calls) -> Data = Data::Calls;
    let _: fn(Box<Chain>) -> Data = Data::Chain;
    let _: fn(Box<Impact>) -> Data = Data::Impact;
    let _: fn(Uses) -> Data = Data::Uses;
    let _: fn(SearchResults) -> Data = Data::Search;
    let _: fn(Explanation) -> Data = Data::Explanation;
    let _: fn(FlowAnswer<ControlNode>) -> Data = Data::ControlFlow;
    let _: fn(FlowAnswer<Step>) -> Data = Data::Slice;
    let _: fn(FlowAnswer<Flow>) -> Data = Data::Flows;
    let _: fn(Table) -> Data = Data::Table;
    let _: fn(List<RepoEntry>) -> Data = Data::Repos;
    let _: fn(Across) -> Data = Data::Across;
    let _: fn(Matches<()>) -> Data = Data::NoMatch;
    let _: fn(List<PlanSummary>) -> Data = Data::Plans;
    let _: fn(PlanStatus) -> Data = Data::PlanStatus;
    let _: fn(Blocks) -> Data = Data::Blocks;
    let _: fn(List<BugEntry>) -> Data = Data::Bugs;
    let _: fn(SymbolPlans) -> Data = Data::SymbolPlans;
    let _: fn(Dag) -> Data = Data::Dag;
    let _: fn(Box<SectionPackage>) -> Data = Data::Package;
    let _: fn(List<PackageEntry>) -> Data = Data::Packages;
    let _: fn(StaleReport) -> Data = Data::Stale;
    let _: fn(List<Touch>) -> Data = Data::Touching;
}

fn definition_type(it: Definition) {
    implements!(Definition: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Hit = it.hit;
    let _: String = it.doc;
    let _: String = it.source;
    let _: u32 = it.source_line;
    let _: bool = it.source_truncated;
}

fn deleted_type(it: Deleted) {
    implements!(Deleted: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: String = it.name;
    let _: graph::SymbolKind = it.kind;
}

fn diagram_format_type() {
    implements!(DiagramFormat: Copy, Debug, Default, Eq, Send, Sync);
    unit_variants!(DiagramFormat: Ascii, Dot, Mermaid);
}

fn difference_type(it: Difference) {
    implements!(Difference: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Side = it.only_in;
    let _: Value = it.record;
}

fn envelope_type() {
    implements!(Envelope: Clone, Debug, Serialize, Send, Sync);
    let _: fn(Box<Answer>) -> Envelope = Envelope::Ok;
    let _: fn(Unavailable) -> Envelope = Envelope::Unavailable;
}

fn example_type() {
    implements!(Example: Clone, Debug, Eq, Send, Sync);
}

fn explanation_type(it: Explanation) {
    implements!(Explanation: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: String = it.answer;
    let _: bool = it.grounded;
    let _: Option<String> = it.model;
    let _: Vec<Citation> = it.citations;
}

fn export_error_type() {
    implements!(ExportError: Debug, From<graph::StoreError>, Send, Sync);
    let _: fn(Unavailable) -> ExportError = ExportError::Unavailable;
    let _: fn(io::Error) -> ExportError = ExportError::Output;
}

fn flow_type(it: Flow) {
    implements!(Flow: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: u32 = it.line;
    let _: Mark = it.mark;
    let _: Vec<Step> = it.steps;
}

fn flow_answer_type<T>(it: FlowAnswer<T>) {
    let _: Matches<T> = it.matches;
    let _: Vec<String> = it.limits;
    let _: Option<String> = it.diagram;
}

fn flow_options_type() {
    implements!(FlowOptions: Clone, Debug, Default, Eq, Send, Sync);
    let _ = FlowOptions {
        from: any::<String>(),
        to: any::<String>(),
        not_through: any::<Vec<String>>(),
    };
}

fn hit_type(it: Hit) {
    implements!(Hit: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: String = it.name;
    let _: String = it.qualified_name;
    let _: graph::SymbolKind = it.kind;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: String = it.signature;
    let _: Mark = it.mark;
}

fn impact_type(it: Impact) {
    implements!(Impact: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: Matches<Call> = it.matches;
    let _: Vec<Hit> = it.targets;
    let _: usize = it.target_count;
    let _: Vec<Deleted> = it.deleted;
    let _: usize = it.deleted_count;
    let _: Vec<Hit> = it.tests;
    let _: usize = it.test_count;
    let _: Vec<Touch> = it.docs;
    let _: usize = it.doc_count;
    let _: Vec<Mentioner> = it.plans;
    let _: usize = it.plan_count;
    let _: usize = it.unresolved_count;
    let _: Option<String> = it.diagram;
}

fn impact_options_type() {
    implements!(ImpactOptions: Clone, Debug, Default, Eq, Send, Sync);
    let _ = ImpactOptions {
        symbols: any::<Vec<String>>(),
        diff: any::<Option<String>>(),
        depth: any::<usize>(),
        paths: any::<Vec<String>>(),
        view: any::<CallView>(),
    };
}

fn link_type(it: Link) {
    implements!(Link: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: PlanPart = it.part;
    let _: usize = it.depth;
    let _: String = it.via;
}

fn list_type<T>(it: List<T>) {
    let _: Vec<T> = it.results;
    let _: usize = it.total;
    let _: bool = it.truncated;
}

fn mark_type(it: Mark) {
    implements!(Mark: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.path;
    let _: heal::Timestamp = it.indexed_at;
    let _: bool = it.stale;
    let _: Option<StaleCause> = it.stale_reason;
}

fn matches_type<T>(it: Matches<T>) {
    let _: List<T> = it.list;
    let _: Option<Vec<String>> = it.suggestions;
}

fn mentioner_type(it: Mentioner) {
    implements!(Mentioner: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: PlanPart = it.part;
    let _: String = it.text;
    let _: usize = it.mention_count;
    let _: Vec<String> = it.candidates;
}

fn package_entry_type(it: PackageEntry) {
    implements!(PackageEntry: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: SidecarReport = it.sidecar;
    let _: heal::State = it.state;
    let _: bool = it.stale;
    let _: heal::Timestamp = it.indexed_at;
}

fn page_type() {
    implements!(Page: Copy, Debug, Default, Eq, Send, Sync);
    let _ = Page {
        limit: any::<Option<usize>>(),
        offset: any::<usize>(),
    };
}

fn placing_type(it: Placing) {
    implements!(Placing: Copy, Debug, PartialEq, Serialize, Send, Sync);
    let _: usize = it.rank;
    let _: f64 = it.score;
}

fn plan_counts_type(it: PlanCounts) {
    implements!(PlanCounts: Copy, Debug, Default, Eq, Serialize, Send, Sync);
    let _: usize = it.documents;
    let _: usize = it.plans;
    let _: usize = it.sections;
}

fn plan_part_type(it: PlanPart) {
    implements!(PlanPart: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: String = it.plan;
    let _: Option<String> = it.section;
    let _: String = it.title;
    let _: String = it.status;
    let _: graph::Stage = it.stage;
    let _: u32 = it.line;
    let _: Mark = it.mark;
}

fn plan_status_type(it: PlanStatus) {
    implements!(PlanStatus: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: PlanSummary = it.summary;
    let _: Vec<SectionStatus> = it.sections;
    let _: usize = it.resolved_mentions;
    let _: usize = it.unresolved_mentions;
}

fn plan_summary_type(it: PlanSummary) {
    implements!(PlanSummary: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.plan;
    let _: String = it.name;
    let _: String = it.title;
    let _: graph::Layout = it.layout;
    let _: String = it.status;
    let _: graph::Stage = it.stage;
    let _: usize = it.section_count;
    let _: usize = it.completed_sections;
    let _: usize = it.open_sections;
    let _: usize = it.blocker_count;
    let _: usize = it.bug_count;
    let _: usize = it.open_bugs;
    let _: Mark = it.mark;
}

fn reaching_type(it: Reaching) {
    implements!(Reaching: Clone, Debug, Ord, Serialize, Send, Sync);
    let _: String = it.variable;
    let _: u32 = it.id;
    let _: u32 = it.line;
}

fn refreshed_type(it: Refreshed) {
    implements!(Refreshed: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Vec<staleness::Class> = it.refreshed;
}

fn repo_entry_type(it: RepoEntry) {
    implements!(RepoEntry: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.name;
    let _: Option<String> = it.path;
    let _: bool = it.has_checkout;
}

fn repos_change_type() {
    implements!(ReposChange: Clone, Debug, Eq, Send, Sync);
    let _ = ReposChange::Add {
        name: any::<String>(),
        path: any::<PathBuf>(),
    };
    let _ = ReposChange::Remove {
        name: any::<String>(),
    };
}

fn request_type() {
    implements!(Request: Clone, Debug, Eq, From<Command>, Send, Sync);
    let _ = Request {
        command: any::<Command>(),
        page: any::<Page>(),
        repos: any::<Vec<String>>(),
        ttl: any::<Option<Duration>>(),
        timeout: any::<Option<Duration>>(),
    };
}

fn retrieval_type(it: Retrieval) {
    implements!(Retrieval: Clone, Debug, Default, PartialEq, Serialize, Send, Sync);
    let _: Option<Placing> = it.lexical;
    let _: Option<Placing> = it.vector;
    let _: Option<String> = it.model;
}

fn search_filter_type() {
    implements!(SearchFilter: Clone, Debug, Default, Eq, Send, Sync);
    let _ = SearchFilter {
        kinds: any::<Vec<String>>(),
        languages: any::<Vec<String>>(),
        paths: any::<Vec<String>>(),
    };
}

fn search_hit_type(it: SearchHit) {
    implements!(SearchHit: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: String = it.id;
    let _: Option<String> = it.repo;
    let _: usize = it.rank;
    let _: f64 = it.score;
    let _: String = it.kind;
    let _: String = it.name;
    let _: Option<String> = it.qualified_name;
    let _: Option<Vec<String>> = it.heading_path;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: String = it.snippet;
    let _: Retrieval = it.retrieval;
    let _: Mark = it.mark;
    let _: fn(&SearchHit) -> String = SearchHit::title;
}

fn search_mode_type() {
    implements!(SearchMode: Copy, Debug, Default, Eq, Send, Sync);
    unit_variants!(SearchMode: Lexical, Vector, Hybrid);
}

fn search_options_type() {
    implements!(SearchOptions: Clone, Debug, Default, Eq, Send, Sync);
    let _ = SearchOptions {
        text: any::<String>(),
        mode: any::<SearchMode>(),
        filter: any::<SearchFilter>(),
    };
}

fn search_results_type(it: SearchResults) {
    implements!(SearchResults: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: List<SearchHit> = it.list;
    let _: &'static str = it.mode;
    let _: Option<Hit> = it.target;
    let _: Option<Vec<String>> = it.suggestions;
}

fn section_package_type(it: SectionPackage) {
    implements!(SectionPackage: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: SidecarReport = it.sidecar;
    let _: heal::Package = it.package;
    let _: Option<Vec<SearchHit>> = it.similar;
}

fn section_status_type(it: SectionStatus) {
    implements!(SectionStatus: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: PlanPart = it.part;
    let _: u32 = it.item_count;
    let _: u32 = it.open_items;
    let _: Vec<String> = it.depends_on;
    let _: Vec<String> = it.blocked_by;
}

fn service_type() {
    implements!(Service: Clone, Debug, Send, Sync);
    let _: fn(heal::Workspace) -> Service = Service::new;
    let _: fn(Service, settings::Flags, settings::Environment) -> Service = Service::with_sources;
    let _: fn(Service, Arc<dyn heal::Progress>, bool) -> (Service, heal::Keeper) =
        Service::resident;
    let _: fn(&Service) -> &settings::Settings = Service::settings;
    let _: fn(&Service, &Request) -> Envelope = Service::answer_blocking;
}

async fn call_service_answer(it: &Service, request: Request) -> Envelope {
    Service::answer(it, request).await
}

async fn call_service_export(
    it: &Service,
    class: staleness::Class,
    out: impl Write + Send + 'static,
) -> Result<Vec<String>, ExportError> {
    Service::export(it, class, out).await
}

fn side_type() {
    implements!(Side: Copy, Debug, Eq, Serialize, Send, Sync);
    unit_variants!(Side: Stored, Rebuilt);
}

fn sidecar_report_type(it: SidecarReport) {
    implements!(SidecarReport: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.path;
    let _: String = it.generated_at_sha;
    let _: heal::PackageChange = it.changed;
}

fn skipped_type(it: Skipped) {
    implements!(Skipped: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.path;
    let _: staleness::SkipReason = it.reason;
}

fn stale_cause_type() {
    implements!(StaleCause: Copy, Debug, Eq, Serialize, Send, Sync);
    unit_variants!(StaleCause: Changed, Deleted, Age);
}

fn stale_options_type() {
    implements!(StaleOptions: Clone, Debug, Default, Eq, Send, Sync);
    let _ = StaleOptions {
        classes: any::<Vec<graph::EdgeClass>>(),
        min: any::<usize>(),
        precise: any::<bool>(),
    };
}

fn stale_page_type(it: StalePage) {
    implements!(StalePage: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Touch = it.touch;
    let _: usize = it.score;
    let _: bool = it.broken;
    let _: Vec<CommitEntry> = it.commits;
}

fn stale_report_type(it: StaleReport) {
    implements!(StaleReport: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: List<StalePage> = it.list;
    let _: BTreeMap<graph::EdgeClass, BaseRate> = it.base_rates;
}

fn status_type(it: Status) {
    implements!(Status: Clone, Debug, Serialize, Send, Sync);
    let _: String = it.name;
    let _: String = it.root;
    let _: String = it.state_dir;
    let _: String = it.backend;
    let _: Option<staleness::WatchReport> = it.watcher;
    let _: BTreeMap<staleness::Class, heal::Freshness> = it.freshness;
    let _: graph::Counts = it.counts;
    let _: PlanCounts = it.plan_counts;
    let _: Vec<Skipped> = it.skipped;
    let _: usize = it.skipped_count;
    let _: Vec<String> = it.partial;
    let _: usize = it.partial_count;
    let _: BTreeMap<String, usize> = it.unread_languages;
}

fn step_type(it: Step) {
    implements!(Step: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: String = it.code;
    let _: String = it.function;
    let _: Mark = it.mark;
}

fn successor_type(it: Successor) {
    implements!(Successor: Copy, Debug, Eq, Serialize, Send, Sync);
    let _: u32 = it.id;
    let _: graph::flow::Branch = it.when;
}

fn symbol_plans_type(it: SymbolPlans) {
    implements!(SymbolPlans: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: Matches<Mentioner> = it.matches;
    let _: Vec<Hit> = it.targets;
    let _: usize = it.target_count;
    let _: Vec<Mentioner> = it.unresolved;
    let _: usize = it.unresolved_count;
}

fn table_type(it: Table) {
    implements!(Table: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Vec<String> = it.columns;
    let _: Vec<Vec<Value>> = it.rows;
    let _: bool = it.truncated;
}

fn touch_type(it: Touch) {
    implements!(Touch: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.referrer;
    let _: u32 = it.line;
    let _: String = it.target;
    let _: &'static str = it.class;
    let _: Option<String> = it.section;
    let _: Mark = it.mark;
}

fn traversal_type() {
    implements!(Traversal: Clone, Debug, Default, Eq, Send, Sync);
    let _ = Traversal {
        symbol: any::<String>(),
        depth: any::<usize>(),
        paths: any::<Vec<String>>(),
        view: any::<CallView>(),
    };
}

fn unavailable_type(it: Unavailable) {
    implements!(Unavailable: Clone, Debug, Eq, Serialize, From<settings::SettingsError>, From<heal::ServerTrouble>, Send, Sync);
    let _: String = it.reason;
    let _: String = it.hint;
    let _: bool = it.is_usage_error;
}

fn call_unavailable_new(reason: impl Into<String>, hint: impl Into<String>) -> Unavailable {
    Unavailable::new(reason, hint)
}

fn call_unavailable_usage(reason: impl Into<String>, hint: impl Into<String>) -> Unavailable {
    Unavailable::usage(reason, hint)
}

fn unresolved_site_type(it: UnresolvedSite) {
    implements!(UnresolvedSite: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: String = it.name;
    let _: String = it.caller;
    let _: u32 = it.line;
    let _: String = it.text;
    let _: Mark = it.mark;
}

fn use_type(it: Use) {
    implements!(Use: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: Hit = it.hit;
    let _: Vec<graph::EdgeKind> = it.relations;
    let _: String = it.use_path;
    let _: Vec<u32> = it.use_lines;
    let _: Vec<String> = it.use_text;
    let _: usize = it.use_count;
    let _: graph::Confidence = it.confidence;
    let _: usize = it.depth;
}

fn uses_type(it: Uses) {
    implements!(Uses: Clone, Debug, PartialEq, Serialize, Send, Sync);
    let _: Matches<Use> = it.matches;
    let _: Vec<Hit> = it.targets;
    let _: usize = it.target_count;
}

fn verification_type(it: Verification) {
    implements!(Verification: Clone, Debug, Eq, Serialize, Send, Sync);
    let _: bool = it.equal;
    let _: Vec<Difference> = it.differences;
    let _: usize = it.difference_count;
}

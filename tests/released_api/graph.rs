//! The public items of `graph`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::SystemTime;

use graph::{
    Bug, CodeGraph, Confidence, Counts, Dependency, DependencyKind, Document, DocumentEdge,
    DocumentGraph, DocumentLinks, Edge, EdgeClass, EdgeKind, File, FileGraph, Layout, Links,
    Mention, Name, NodeId, Place, Plan, PlanGraph, PlanIndex, Problem, Result, Section, Stage,
    StoreError, Symbol, SymbolKind, TextUnit, UnresolvedCall, Vector, WorkItem, export, flow,
    naming, plan_export, sqlite, words,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checks::{any, implements, unit_variants, variant_fields};

fn functions_and_constants() {
    let _: smol_str::SmolStr = any::<Name>();
    let _: std::result::Result<u8, StoreError> = any::<Result<u8>>();
}

fn export_functions_and_constants() {
    let _: fn(&dyn CodeGraph) -> Result<Vec<Name>> = export::all_paths;
}

fn flow_functions_and_constants() {
    let _: fn(&str) -> &str = flow::last_name;
}

fn naming_functions_and_constants() {
    let _: fn(Vec<Symbol>, &[&str]) -> Vec<Symbol> = naming::best_qualified;
    let _: fn(&NodeId) -> bool = naming::is_test;
    let _: fn(&str) -> Vec<&str> = naming::segments;
}

fn plan_export_functions_and_constants() {
    let _: fn(&dyn PlanGraph) -> Result<Vec<plan_export::PlanRecord>> = plan_export::all_records;
    let _: fn(DocumentGraph, &PlanIndex<'_>) -> Vec<plan_export::PlanRecord> =
        plan_export::document_records;
    let _: fn(&Plan, &[WorkItem]) -> Vec<plan_export::PlanRecord> = plan_export::plan_records;
}

fn sqlite_functions_and_constants() {
    let _: sqlite::Schema = sqlite::CODE_SCHEMA;
    let _: [u8; 16] = any::<sqlite::CacheKey>();
    let _: sqlite::Schema = sqlite::DERIVED_SCHEMA;
    let _: [u8; 16] = any::<sqlite::FileStamp>();
    let _: sqlite::Schema = sqlite::LEXICAL_SCHEMA;
    let _: sqlite::Schema = sqlite::PLAN_SCHEMA;
}

fn words_functions_and_constants() {
    let _: fn(&str) -> Vec<String> = words::words;
}

fn re_exports() {
    let _: TextUnit = any::<words::TextUnit>();
}

fn call_export_for_each_file<E: From<StoreError>>(
    graph: &dyn CodeGraph,
    visit: impl FnMut(FileGraph) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    export::for_each_file(graph, visit)
}

fn call_export_records(part: FileGraph) -> impl Iterator<Item = export::Record> {
    export::records(part)
}

fn bug_type(it: Bug) {
    implements!(Bug: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.id;
    let _: String = it.key;
    let _: Name = it.section;
    let _: String = it.title;
    let _: String = it.severity;
    let _: bool = it.is_open;
    let _: Name = it.path;
    let _: u32 = it.line;
}

struct OutsideCodeGraph;

impl CodeGraph for OutsideCodeGraph {
    fn counts(&self) -> Result<Counts> {
        any()
    }
    fn all_files(&self) -> Result<Vec<File>> {
        any()
    }
    fn files(&self, _: &[Name]) -> Result<Vec<File>> {
        any()
    }
    fn source(&self, _: &str) -> Result<Option<String>> {
        any()
    }
    fn symbol_names(&self, _: &mut dyn FnMut(&str) -> bool) -> Result<Vec<Name>> {
        any()
    }
    fn symbols_named(&self, _: &[Name]) -> Result<Vec<Symbol>> {
        any()
    }
    fn symbols_in(&self, _: &[Name]) -> Result<Vec<Symbol>> {
        any()
    }
    fn symbols(&self, _: &[NodeId]) -> Result<Vec<Symbol>> {
        any()
    }
    fn edges_into(&self, _: &[NodeId], _: &[EdgeKind]) -> Result<Vec<Edge>> {
        any()
    }
    fn edges_from(&self, _: &[NodeId], _: EdgeKind) -> Result<Vec<Edge>> {
        any()
    }
    fn calls_from(&self, _: &[NodeId]) -> Result<Links> {
        any()
    }
    fn unresolved_calls_named(&self, _: &str) -> Result<Vec<UnresolvedCall>> {
        any()
    }
    fn file_graphs(&self, _: &[Name]) -> Result<Vec<FileGraph>> {
        any()
    }
}

fn code_graph() {
    let _: &dyn CodeGraph = &OutsideCodeGraph;
}

fn confidence_type() {
    implements!(Confidence: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(Confidence: Exact, Inferred);
    let _: &[Confidence] = Confidence::ALL;
    let _: fn(Confidence) -> &'static str = Confidence::name;
}

fn counts_type(it: Counts) {
    implements!(Counts: Copy, Debug, Default, Eq, Serialize, Send, Sync);
    let _: u64 = it.files;
    let _: u64 = it.symbols;
    let _: u64 = it.edges;
    let _: u64 = it.unresolved_calls;
}

fn dependency_type(it: Dependency) {
    implements!(Dependency: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: DependencyKind = it.kind;
    let _: Name = it.from;
    let _: Name = it.to;
    let _: Name = it.path;
    let _: u32 = it.line;
}

fn dependency_kind_type() {
    implements!(DependencyKind: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(DependencyKind: DependsOn, Supersedes, Resolves, HintNeeds);
    let _: &[DependencyKind] = DependencyKind::ALL;
    let _: fn(DependencyKind) -> &'static str = DependencyKind::name;
}

fn document_type(it: Document) {
    implements!(Document: Clone, Debug, Eq, Send, Sync);
    let _: Name = it.path;
    let _: String = it.title;
    let _: SystemTime = it.indexed_at;
}

fn document_edge_type(it: DocumentEdge) {
    implements!(DocumentEdge: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.referrer;
    let _: u32 = it.line;
    let _: Name = it.target;
    let _: EdgeClass = it.class;
    let _: bool = it.exists;
    let _: Vec<Name> = it.symbols;
    let _: Vec<(u32, u32)> = it.ranges;
}

fn document_graph_type(it: DocumentGraph) {
    implements!(DocumentGraph: Clone, Debug, Eq, Send, Sync);
    let _: Document = it.document;
    let _: DocumentLinks = it.links;
}

fn document_links_type(it: DocumentLinks) {
    implements!(DocumentLinks: Clone, Debug, Default, Eq, Send, Sync);
    let _: Vec<Mention> = it.mentions;
    let _: Vec<DocumentEdge> = it.edges;
    let _: fn(&DocumentLinks) -> BTreeSet<&str> = DocumentLinks::targets;
}

fn edge_type(it: Edge) {
    implements!(Edge: Clone, Debug, Ord, Serialize, DeserializeOwned, Send, Sync);
    let _: NodeId = it.from;
    let _: Name = it.path;
    let _: u32 = it.line;
    let _: EdgeKind = it.kind;
    let _: NodeId = it.to;
    let _: Confidence = it.confidence;
}

fn edge_class_type() {
    implements!(EdgeClass: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(EdgeClass: Declared, Embedded, DescribedLink, Prose, Symbol);
    let _: &[EdgeClass] = EdgeClass::ALL;
    let _: fn(EdgeClass) -> &'static str = EdgeClass::name;
}

fn edge_kind_type() {
    implements!(EdgeKind: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(EdgeKind: Calls, Imports, References, Extends, Implements, Overrides);
    let _: &[EdgeKind] = EdgeKind::ALL;
    let _: fn(EdgeKind) -> &'static str = EdgeKind::name;
}

fn file_type(it: File) {
    implements!(File: Clone, Debug, Eq, Send, Sync);
    let _: Name = it.path;
    let _: Name = it.language;
    let _: u32 = it.line_count;
    let _: SystemTime = it.indexed_at;
}

fn file_graph_type(it: FileGraph) {
    implements!(FileGraph: Clone, Debug, Eq, Send, Sync);
    let _: File = it.file;
    let _: Vec<Symbol> = it.symbols;
    let _: Links = it.links;
}

fn layout_type() {
    implements!(Layout: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(Layout: SectionFiles, Json, Tagged, SpecKit, OpenSpec, Superpowers, Kiro, OneFile);
    let _: &[Layout] = Layout::ALL;
    let _: fn(Layout) -> &'static str = Layout::name;
}

fn links_type(it: Links) {
    implements!(Links: Clone, Debug, Default, Eq, Send, Sync);
    let _: Vec<Edge> = it.edges;
    let _: Vec<UnresolvedCall> = it.unresolved;
}

fn mention_type(it: Mention) {
    implements!(Mention: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.path;
    let _: u32 = it.line;
    let _: String = it.text;
    let _: Option<NodeId> = it.target;
    let _: Vec<String> = it.candidates;
}

fn node_id_type(it: NodeId) {
    implements!(NodeId: Clone, Debug, Ord, Hash, Serialize, DeserializeOwned, Display, Send, Sync);
    let _: Name = it.path;
    let _: Name = it.symbol;
    let _: fn(&NodeId) -> bool = NodeId::is_file;
}

fn call_node_id_new(path: impl Into<Name>, symbol: impl Into<Name>) -> NodeId {
    NodeId::new(path, symbol)
}

fn call_node_id_file(path: impl Into<Name>) -> NodeId {
    NodeId::file(path)
}

fn place_type<'a>(it: Place<'a>) {
    implements!(Place<'static>: Copy, Debug, Send, Sync);
    let _: &'a Plan = it.plan;
    let _: Option<&'a Section> = it.section;
    let _: fn(&Place<'a>) -> &'a Name = Place::id;
    let _: for<'s> fn(&'s Place<'a>) -> &'s str = Place::title;
    let _: for<'s> fn(&'s Place<'a>) -> &'s str = Place::status;
    let _: fn(&Place<'a>) -> Stage = Place::stage;
    let _: fn(&Place<'a>) -> bool = Place::is_open;
    let _: for<'s> fn(&'s Place<'a>) -> (&'s Name, u32) = Place::position;
}

fn plan_type(it: Plan) {
    implements!(Plan: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.name;
    let _: Vec<String> = it.aliases;
    let _: String = it.title;
    let _: Layout = it.layout;
    let _: String = it.status;
    let _: Stage = it.stage;
    let _: Name = it.location;
    let _: Name = it.path;
    let _: Vec<Name> = it.documents;
    let _: Vec<Section> = it.sections;
    let _: Vec<Bug> = it.bugs;
    let _: Vec<Dependency> = it.dependencies;
    let _: Vec<Problem> = it.problems;
    let _: for<'s> fn(&'s Plan, &str) -> Option<&'s Section> = Plan::section_named;
}

struct OutsidePlanGraph;

impl PlanGraph for OutsidePlanGraph {
    fn plans(&self) -> Result<Vec<Plan>> {
        any()
    }
    fn work_items(&self, _: &str) -> Result<Vec<WorkItem>> {
        any()
    }
    fn documents(&self) -> Result<Vec<Document>> {
        any()
    }
    fn mentions_in(&self, _: &[Name]) -> Result<Vec<Mention>> {
        any()
    }
    fn mentions_of(&self, _: &[Name]) -> Result<Vec<Mention>> {
        any()
    }
    fn document_edges(&self, _: Option<&[Name]>) -> Result<Vec<DocumentEdge>> {
        any()
    }
    fn document_graphs(&self) -> Result<Vec<DocumentGraph>> {
        any()
    }
}

fn plan_graph() {
    let _: &dyn PlanGraph = &OutsidePlanGraph;
}

fn plan_index_type<'a>(it: PlanIndex<'a>) {
    implements!(PlanIndex<'static>: Debug, Send, Sync);
    let _: &'a [Plan] = it.plans;
    let _: fn(&'a [Plan]) -> PlanIndex<'a> = PlanIndex::new;
    let _: fn(&PlanIndex<'a>, &str) -> Option<Place<'a>> = PlanIndex::get;
    let _: fn(&PlanIndex<'a>, &str, u32) -> Option<Place<'a>> = PlanIndex::at;
    let _: fn(&PlanIndex<'a>, &str) -> Vec<&'a Plan> = PlanIndex::plans_named;
    let _: fn(&PlanIndex<'a>) -> Vec<&'a Dependency> = PlanIndex::blocking;
}

fn problem_type(it: Problem) {
    implements!(Problem: Clone, Debug, Ord, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.path;
    let _: u32 = it.line;
    let _: String = it.message;
}

fn section_type(it: Section) {
    implements!(Section: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.id;
    let _: String = it.key;
    let _: Vec<String> = it.aliases;
    let _: String = it.title;
    let _: String = it.status;
    let _: Stage = it.stage;
    let _: String = it.goal;
    let _: Vec<String> = it.success_criteria;
    let _: Name = it.path;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: u32 = it.item_count;
    let _: u32 = it.open_items;
    let _: fn(&str) -> String = Section::folded_key;
}

fn stage_type() {
    implements!(Stage: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(Stage: NotStarted, InProgress, Complete, Dropped);
    let _: &[Stage] = Stage::ALL;
    let _: fn(Stage) -> &'static str = Stage::name;
    let _: fn(Stage) -> bool = Stage::is_open;
}

fn store_error_type() {
    implements!(StoreError: std::error::Error, Send, Sync);
    let _: fn(String) -> StoreError = StoreError::Damaged;
    let _: fn(String) -> StoreError = StoreError::Server;
    let _: fn(String) -> StoreError = StoreError::Failed;
}

fn symbol_type(it: Symbol) {
    implements!(Symbol: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: NodeId = it.id;
    let _: Name = it.name;
    let _: String = it.qualified_name;
    let _: SymbolKind = it.kind;
    let _: Name = it.parent;
    let _: u32 = it.start_line;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: String = it.signature;
    let _: String = it.doc;
}

fn symbol_kind_type() {
    implements!(SymbolKind: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(SymbolKind: Function, Method, Class, Struct, Enum, Trait, Interface, Type, Macro, Module, Constant, Variable, Variant, Property, Field, File);
    let _: &[SymbolKind] = SymbolKind::ALL;
    let _: fn(SymbolKind) -> &'static str = SymbolKind::name;
    let _: fn(SymbolKind) -> bool = SymbolKind::is_function;
    let _: fn(SymbolKind) -> bool = SymbolKind::is_type;
}

fn text_unit_type(it: TextUnit) {
    implements!(TextUnit: Clone, Debug, Eq, Send, Sync);
    let _: String = it.id;
    let _: String = it.kind;
    let _: String = it.name;
    let _: Vec<String> = it.context;
    let _: String = it.signature;
    let _: String = it.doc;
    let _: String = it.body;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: &str = TextUnit::PASSAGE;
}

fn unresolved_call_type(it: UnresolvedCall) {
    implements!(UnresolvedCall: Clone, Debug, Ord, Serialize, DeserializeOwned, Send, Sync);
    let _: NodeId = it.from;
    let _: u32 = it.line;
    let _: Name = it.name;
}

fn vector_type() {
    implements!(Vector: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: fn(&[f32]) -> Vector = Vector::new;
}

fn work_item_type(it: WorkItem) {
    implements!(WorkItem: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.id;
    let _: String = it.key;
    let _: Name = it.section;
    let _: String = it.text;
    let _: Stage = it.stage;
    let _: Name = it.path;
    let _: u32 = it.line;
}

fn export_record_type() {
    implements!(export::Record: Clone, Debug, Eq, Serialize, Send, Sync);
    variant_fields!(export::Record::File {
        id: String,
        path: String,
        language: String
    });
    variant_fields!(export::Record::Symbol {
        id: String,
        name: String,
        qualified_name: String,
        kind: SymbolKind,
        path: String,
        line: u32,
        end_line: u32,
        parent: String,
        signature: String,
        doc: String
    });
    variant_fields!(export::Record::Edge { kind: EdgeKind, from: String, to: String, line: u32, confidence: Confidence, path: Option<String> });
}

fn flow_branch_type() {
    implements!(flow::Branch: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(flow::Branch: Next, True, False, Exception);
    let _: &[flow::Branch] = flow::Branch::ALL;
    let _: fn(flow::Branch) -> &'static str = flow::Branch::name;
}

fn flow_call_site_type(it: flow::CallSite) {
    implements!(flow::CallSite: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.written;
    let _: u32 = it.line;
    let _: u32 = it.value;
    let _: Vec<(flow::Slot, u32)> = it.arguments;
    let _: Vec<u32> = it.closures;
    let _: fn(&flow::CallSite) -> &str = flow::CallSite::name;
}

fn flow_callees_type(it: flow::Callees) {
    implements!(flow::Callees: Clone, Debug, Default, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Vec<NodeId> = it.known;
    let _: bool = it.is_open;
}

fn flow_file_flow_type(it: flow::FileFlow) {
    implements!(flow::FileFlow: Clone, Debug, Default, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.source;
    let _: Vec<(Name, Name)> = it.aliases;
    let _: Vec<flow::PlacedUnit> = it.units;
    let _: bool = it.is_partial;
    let _: fn(&flow::FileFlow, &flow::CallSite) -> String = flow::FileFlow::spelled_out;
    let _: fn(&flow::FileFlow) -> BTreeSet<Name> = flow::FileFlow::called_names;
}

fn flow_function_type(it: flow::Function) {
    implements!(flow::Function: Clone, Debug, Default, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.name;
    let _: u32 = it.entry;
    let _: u32 = it.exit;
    let _: Vec<flow::Parameter> = it.parameters;
    let _: u32 = it.result;
    let _: bool = it.is_constructor;
    let _: bool = it.is_cut;
}

fn flow_parameter_type(it: flow::Parameter) {
    implements!(flow::Parameter: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.name;
    let _: flow::ParameterKind = it.kind;
    let _: u32 = it.value;
}

fn flow_parameter_kind_type() {
    implements!(flow::ParameterKind: Copy, Debug, Eq, Hash, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(flow::ParameterKind: Receiver, ExplicitReceiver, Positional, Keyword, Rest, KeywordRest);
}

fn flow_placed_unit_type(it: flow::PlacedUnit) {
    implements!(flow::PlacedUnit: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: u64 = it.key;
    let _: u32 = it.first_line;
    let _: flow::Unit = it.unit;
    let _: Vec<Option<Name>> = it.symbols;
    let _: Vec<flow::Callees> = it.callees;
}

fn flow_slot_type() {
    implements!(flow::Slot: Clone, Debug, Eq, Hash, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(flow::Slot: Callee, Receiver, Positional, Spread, KeywordSpread);
    let _: fn(Name) -> flow::Slot = flow::Slot::Keyword;
}

fn flow_statement_type(it: flow::Statement) {
    implements!(flow::Statement: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: u32 = it.function;
    let _: flow::StatementKind = it.kind;
    let _: u32 = it.line;
    let _: u32 = it.end_line;
    let _: Name = it.code;
    let _: Vec<(u32, flow::Branch)> = it.successors;
    let _: Vec<u32> = it.controllers;
}

fn flow_statement_kind_type() {
    implements!(flow::StatementKind: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, FromStr, Send, Sync);
    unit_variants!(flow::StatementKind: Entry, Exit, Statement, Expression, Condition);
    let _: &[flow::StatementKind] = flow::StatementKind::ALL;
    let _: fn(flow::StatementKind) -> &'static str = flow::StatementKind::name;
}

fn flow_unit_type(it: flow::Unit) {
    implements!(flow::Unit: Clone, Debug, Default, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Vec<flow::Function> = it.functions;
    let _: Vec<flow::Statement> = it.statements;
    let _: Vec<flow::Value> = it.values;
    let _: Vec<flow::CallSite> = it.calls;
}

fn flow_value_type(it: flow::Value) {
    implements!(flow::Value: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: u32 = it.statement;
    let _: flow::ValueKind = it.kind;
    let _: Vec<(u32, flow::Via)> = it.inputs;
}

fn flow_value_kind_type() {
    implements!(flow::ValueKind: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(flow::ValueKind: Part, Parameter, Result);
    let _: fn(Name) -> flow::ValueKind = flow::ValueKind::Variable;
    let _: fn(Name, Name) -> flow::ValueKind = flow::ValueKind::FieldWrite;
    let _: fn(u32) -> flow::ValueKind = flow::ValueKind::Argument;
    let _: fn(u32) -> flow::ValueKind = flow::ValueKind::Call;
    let _: fn(u32) -> flow::ValueKind = flow::ValueKind::Closure;
    let _: fn(Name) -> flow::ValueKind = flow::ValueKind::Outer;
    let _: fn(Name) -> flow::ValueKind = flow::ValueKind::Global;
}

fn flow_via_type() {
    implements!(flow::Via: Clone, Debug, Ord, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(flow::Via: Copy, Derive);
    let _: fn(Name) -> flow::Via = flow::Via::Load;
    let _: fn(Name) -> flow::Via = flow::Via::Store;
    let _: fn(Name) -> flow::Via = flow::Via::Except;
}

fn plan_export_plan_record_type() {
    implements!(plan_export::PlanRecord: Clone, Debug, Eq, Serialize, Send, Sync);
    variant_fields!(plan_export::PlanRecord::Plan {
        id: String,
        title: String,
        layout: Layout,
        status: String,
        stage: Stage,
        path: String
    });
    variant_fields!(plan_export::PlanRecord::Section {
        id: String,
        key: String,
        title: String,
        status: String,
        stage: Stage,
        goal: String,
        path: String,
        line: u32,
        end_line: u32
    });
    variant_fields!(plan_export::PlanRecord::WorkItem {
        id: String,
        text: String,
        stage: Stage,
        path: String,
        line: u32
    });
    variant_fields!(plan_export::PlanRecord::Bug {
        id: String,
        key: String,
        title: String,
        severity: String,
        open: bool,
        path: String,
        line: u32
    });
    variant_fields!(plan_export::PlanRecord::Doc {
        id: String,
        path: String,
        title: String
    });
    variant_fields!(plan_export::PlanRecord::Edge { kind: &'static str, from: String, to: String, line: u32, text: Option<String>, class: Option<EdgeClass> });
    variant_fields!(plan_export::PlanRecord::UnresolvedMention { from: String, text: String, line: u32, candidates: Vec<String> });
}

fn sqlite_blob_type() {
    implements!(sqlite::Blob: Clone, Debug, Eq, From<Vec<u8>>, Send, Sync);
    let _: fn(&sqlite::Blob) -> &[u8] = sqlite::Blob::as_bytes;
    let _: fn(&sqlite::Blob) -> u64 = sqlite::Blob::hash;
}

fn call_sqlite_blob_pack<T: Serialize + ?Sized>(value: &T) -> Result<sqlite::Blob> {
    sqlite::Blob::pack(value)
}

fn call_sqlite_blob_unpack<T: DeserializeOwned>(it: &sqlite::Blob) -> Result<T> {
    sqlite::Blob::unpack(it)
}

fn sqlite_cache_type() {
    implements!(sqlite::Cache: Send, Debug);
    let _: fn(&Path) -> Result<sqlite::Cache> = sqlite::Cache::open;
    let _: fn() -> Result<sqlite::Cache> = sqlite::Cache::in_memory;
    let _: fn(&Path) -> bool = sqlite::Cache::is_damaged;
}

fn call_sqlite_cache_get<T: DeserializeOwned>(
    it: &sqlite::Cache,
    key: &sqlite::CacheKey,
) -> Result<Option<T>> {
    sqlite::Cache::get(it, key)
}

fn call_sqlite_cache_put(
    it: &mut sqlite::Cache,
    entries: impl Iterator<Item = (sqlite::CacheKey, impl Serialize)>,
) -> Result<()> {
    sqlite::Cache::put(it, entries)
}

fn sqlite_called_names_type() {
    implements!(sqlite::CalledNames: Debug, Send, Sync);
}

fn call_sqlite_called_names_files_calling<'s>(
    it: &'s sqlite::CalledNames,
    name: &str,
) -> impl Iterator<Item = &'s Name> {
    sqlite::CalledNames::files_calling(it, name)
}

fn sqlite_code_writer_type() {
    implements!(sqlite::CodeWriter: Send, Debug);
    let _: fn(sqlite::Transaction) -> Result<sqlite::CodeWriter> = sqlite::CodeWriter::new;
    let _: fn(&mut sqlite::CodeWriter, &str, sqlite::PackedFile, SystemTime) -> Result<()> =
        sqlite::CodeWriter::put_file;
    let _: fn(&mut sqlite::CodeWriter, &str) -> Result<()> = sqlite::CodeWriter::remove_file;
    let _: fn(&mut sqlite::CodeWriter) -> Result<sqlite::Linking> =
        sqlite::CodeWriter::files_to_link;
    let _: fn(&sqlite::CodeWriter, &str) -> Result<Option<sqlite::Blob>> =
        sqlite::CodeWriter::facts;
    let _: fn(&sqlite::CodeWriter, u64) -> Result<Vec<(Name, sqlite::Blob)>> =
        sqlite::CodeWriter::declarations;
    let _: fn(&mut sqlite::CodeWriter, &str, &sqlite::PackedLinks) -> Result<()> =
        sqlite::CodeWriter::put_links;
    let _: fn(sqlite::CodeWriter) -> Result<sqlite::Transaction> = sqlite::CodeWriter::finish;
}

fn sqlite_declaration_table_type() {
    implements!(sqlite::DeclarationTable: Debug, Send, Sync);
}

fn call_sqlite_declaration_table_get<T: DeserializeOwned>(
    it: &sqlite::DeclarationTable,
    key: u64,
) -> impl Iterator<Item = Result<(&Name, T)>> {
    sqlite::DeclarationTable::get(it, key)
}

fn sqlite_embedded_type(it: sqlite::Embedded) {
    implements!(sqlite::Embedded: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: Name = it.id;
    let _: Name = it.kind;
}

fn sqlite_flow_index_type(it: sqlite::FlowIndex) {
    implements!(sqlite::FlowIndex: Send, Debug);
    let _: Box<sqlite::Snapshot> = it.0;
    let _: fn(&sqlite::FlowIndex, &str) -> Result<Option<(flow::FileFlow, SystemTime)>> =
        sqlite::FlowIndex::file;
    let _: fn(&sqlite::FlowIndex) -> Result<sqlite::CalledNames> = sqlite::FlowIndex::called_names;
}

fn sqlite_lexical_index_type(it: sqlite::LexicalIndex) {
    implements!(sqlite::LexicalIndex: Send, Debug);
    let _: Box<sqlite::Snapshot> = it.0;
    let _: fn(&sqlite::LexicalIndex, &[String]) -> Result<Vec<(sqlite::UnitRow, f64)>> =
        sqlite::LexicalIndex::search;
    let _: fn(&sqlite::LexicalIndex, sqlite::UnitRow) -> Result<sqlite::LexicalUnit> =
        sqlite::LexicalIndex::unit;
    let _: fn(&sqlite::LexicalIndex, &str) -> Result<Option<sqlite::LexicalUnit>> =
        sqlite::LexicalIndex::unit_named;
    let _: fn(
        &sqlite::LexicalIndex,
        sqlite::UnitRow,
    ) -> Result<(String, String, Vec<String>, u32)> = sqlite::LexicalIndex::details;
}

fn sqlite_lexical_unit_type(it: sqlite::LexicalUnit) {
    implements!(sqlite::LexicalUnit: Clone, Debug, Eq, Send, Sync);
    let _: sqlite::UnitRow = it.row;
    let _: Name = it.path;
    let _: u32 = it.line;
    let _: Name = it.kind;
    let _: Name = it.language;
}

fn sqlite_lexical_writer_type(it: sqlite::LexicalWriter) {
    implements!(sqlite::LexicalWriter: Send, Debug);
    let _: sqlite::Transaction = it.0;
    let _: fn(&sqlite::LexicalWriter) -> Result<HashMap<Name, i64>> = sqlite::LexicalWriter::stamps;
    let _: fn(&sqlite::LexicalWriter, &str) -> Result<()> = sqlite::LexicalWriter::remove;
    let _: fn(&sqlite::LexicalWriter, &str, &str, i64, &sqlite::PackedUnits) -> Result<()> =
        sqlite::LexicalWriter::add;
}

fn sqlite_linking_type(it: sqlite::Linking) {
    implements!(sqlite::Linking: Debug, Send, Sync);
    let _: Vec<Name> = it.paths;
    let _: Option<Arc<sqlite::DeclarationTable>> = it.declarations;
}

fn sqlite_nearest_type(it: sqlite::Nearest) {
    implements!(sqlite::Nearest: Debug, Default, Send, Sync);
    let _: Vec<sqlite::Neighbour> = it.neighbours;
    let _: f32 = it.mean;
}

fn sqlite_neighbour_type(it: sqlite::Neighbour) {
    implements!(sqlite::Neighbour: Clone, Debug, PartialEq, Send, Sync);
    let _: Name = it.path;
    let _: Name = it.id;
    let _: f32 = it.cosine;
}

fn sqlite_opened_type() {
    implements!(sqlite::Opened: Send, Debug);
    unit_variants!(sqlite::Opened: Empty);
    let _: fn(i32) -> sqlite::Opened = sqlite::Opened::OtherFormat;
    let _: fn(Box<sqlite::Snapshot>) -> sqlite::Opened = sqlite::Opened::Ready;
}

fn sqlite_packed_document_type() {
    implements!(sqlite::PackedDocument: Debug, Send, Sync);
}

fn call_sqlite_packed_document_new(
    title: &str,
    text: &str,
    outline: &impl Serialize,
    pointers: &impl Serialize,
) -> Result<sqlite::PackedDocument> {
    sqlite::PackedDocument::new(title, text, outline, pointers)
}

fn sqlite_packed_file_type() {
    implements!(sqlite::PackedFile: Debug, Send, Sync);
}

fn call_sqlite_packed_file_project_file(
    declarations: &[(u64, impl Serialize)],
    is_partial: bool,
) -> Result<sqlite::PackedFile> {
    sqlite::PackedFile::project_file(declarations, is_partial)
}

fn call_sqlite_packed_file_with_source(
    it: sqlite::PackedFile,
    language: &'static str,
    text: &str,
    symbols: &[Symbol],
    facts: &impl Serialize,
) -> Result<sqlite::PackedFile> {
    sqlite::PackedFile::with_source(it, language, text, symbols, facts)
}

fn sqlite_packed_flow_type() {
    implements!(sqlite::PackedFlow: Debug, Serialize, DeserializeOwned, Send, Sync);
    let _: fn(&flow::FileFlow) -> Result<sqlite::PackedFlow> = sqlite::PackedFlow::new;
}

fn sqlite_packed_links_type() {
    implements!(sqlite::PackedLinks: Debug, Send, Sync);
    let _: fn(&Links, &[u64]) -> Result<sqlite::PackedLinks> = sqlite::PackedLinks::new;
}

fn sqlite_packed_units_type() {
    implements!(sqlite::PackedUnits: Debug, Send, Sync);
    let _: fn(Vec<TextUnit>) -> Result<sqlite::PackedUnits> = sqlite::PackedUnits::new;
}

fn sqlite_plan_writer_type(it: sqlite::PlanWriter) {
    implements!(sqlite::PlanWriter: Send, Debug);
    let _: sqlite::Transaction = it.0;
    let _: fn(&sqlite::PlanWriter, &str, &sqlite::PackedDocument, SystemTime) -> Result<()> =
        sqlite::PlanWriter::put_document;
    let _: fn(&sqlite::PlanWriter, &str) -> Result<()> = sqlite::PlanWriter::remove_document;
    let _: fn(&sqlite::PlanWriter) -> Result<BTreeSet<Name>> = sqlite::PlanWriter::document_paths;
    let _: fn(&sqlite::PlanWriter, &str, &DocumentLinks) -> Result<()> =
        sqlite::PlanWriter::put_links;
    let _: fn(&sqlite::PlanWriter, &[(Plan, Vec<WorkItem>)]) -> Result<()> =
        sqlite::PlanWriter::put_plans;
}

fn call_sqlite_plan_writer_outline<T: DeserializeOwned + Default>(
    it: &sqlite::PlanWriter,
    path: &str,
) -> Result<T> {
    sqlite::PlanWriter::outline(it, path)
}

fn call_sqlite_plan_writer_pointers<T: DeserializeOwned + Default>(
    it: &sqlite::PlanWriter,
    path: &str,
) -> Result<T> {
    sqlite::PlanWriter::pointers(it, path)
}

fn sqlite_revision_type(it: sqlite::Revision) {
    implements!(sqlite::Revision: Clone, Debug, Eq, Send, Sync);
    let _: i64 = it.serial;
    let _: u64 = it.generation;
    let _: String = it.head;
    let _: Option<String> = it.git_sha;
    let _: SystemTime = it.indexed_at;
    let _: String = it.extractor;
    let _: String = it.selection;
    let _: String = it.basis;
    let _: fn(String, SystemTime) -> sqlite::Revision = sqlite::Revision::bare;
}

fn sqlite_scan_filter_type<'a>(it: sqlite::ScanFilter<'a>) {
    implements!(sqlite::ScanFilter<'static>: Copy);
    let _: &'a dyn Fn(&str) -> bool = it.admits_file;
    let _: Option<&'a dyn Fn(&str) -> bool> = it.admits_kind;
}

fn sqlite_schema_type() {
    implements!(sqlite::Schema: Debug, Send, Sync);
}

fn sqlite_snapshot_type() {
    implements!(sqlite::Snapshot: Send, Debug);
    let _: fn(&Path, &'static sqlite::Schema) -> Result<sqlite::Opened> = sqlite::Snapshot::open;
    let _: fn(&sqlite::Snapshot) -> &sqlite::Revision = sqlite::Snapshot::revision;
    let _: fn(&sqlite::Snapshot) -> Result<Vec<(String, sqlite::Blob)>> = sqlite::Snapshot::folders;
    let _: fn(&sqlite::Snapshot, &str) -> Result<Option<SystemTime>> =
        sqlite::Snapshot::departure_from;
    let _: fn(&sqlite::Snapshot) -> Result<()> = sqlite::Snapshot::check_integrity;
    let _: fn(&sqlite::Snapshot) -> Result<()> = sqlite::Snapshot::check_bulk;
    let _: fn(&sqlite::Snapshot) -> Result<BTreeMap<Name, sqlite::FileStamp>> =
        sqlite::Snapshot::stamps;
}

fn call_sqlite_snapshot_record<T: DeserializeOwned>(
    it: &sqlite::Snapshot,
    path: &str,
) -> Result<Option<(T, SystemTime)>> {
    sqlite::Snapshot::record(it, path)
}

fn sqlite_sqlite_code_graph_type(it: sqlite::SqliteCodeGraph) {
    implements!(sqlite::SqliteCodeGraph: Send, Debug);
    let _: Box<sqlite::Snapshot> = it.0;
    let _: fn(&sqlite::SqliteCodeGraph) -> Result<Vec<(Name, [i64; 2])>> =
        sqlite::SqliteCodeGraph::digests;
    let _: fn(&sqlite::SqliteCodeGraph) -> Result<u64> = sqlite::SqliteCodeGraph::outline;
    let _: fn(&sqlite::SqliteCodeGraph, usize) -> Result<Vec<Name>> =
        sqlite::SqliteCodeGraph::partial_files;
    let _: fn(&sqlite::SqliteCodeGraph, u64) -> Result<BTreeSet<Name>> =
        sqlite::SqliteCodeGraph::files_declaring;
}

fn sqlite_sqlite_plan_graph_type(it: sqlite::SqlitePlanGraph) {
    implements!(sqlite::SqlitePlanGraph: Send, Debug);
    let _: Box<sqlite::Snapshot> = it.0;
    let _: fn(&sqlite::SqlitePlanGraph, &str) -> Result<String> = sqlite::SqlitePlanGraph::source;
}

fn sqlite_transaction_type() {
    implements!(sqlite::Transaction: Send, Debug);
    let _: fn(&sqlite::Transaction, &str, &sqlite::FileStamp, &sqlite::Blob) -> Result<()> =
        sqlite::Transaction::put_record;
    let _: fn(&sqlite::Transaction, &str) -> Result<()> = sqlite::Transaction::remove_record;
    let _: fn(&sqlite::Transaction, &str, &sqlite::FileStamp, sqlite::PackedFlow) -> Result<()> =
        sqlite::Transaction::put_flow;
    let _: fn(&Path) -> Result<sqlite::Transaction> = sqlite::Transaction::begin;
    let _: fn(&Path, &sqlite::Schema) -> Result<sqlite::Transaction> =
        sqlite::Transaction::begin_empty;
    let _: fn(&sqlite::Transaction, &sqlite::Snapshot) -> Result<()> =
        sqlite::Transaction::copy_from;
    let _: fn(&Path) -> Result<()> = sqlite::Transaction::discard_damaged;
    let _: fn(&Path) -> Result<()> = sqlite::Transaction::remove_store;
    let _: fn(&sqlite::Transaction, &str, SystemTime) -> Result<()> =
        sqlite::Transaction::put_departure;
    let _: fn(sqlite::Transaction, &sqlite::Revision) -> Result<()> = sqlite::Transaction::commit;
    let _: fn(
        &sqlite::Transaction,
        &str,
        &sqlite::FileStamp,
        &[sqlite::Embedded],
        &[Vector],
    ) -> Result<()> = sqlite::Transaction::put_vectors;
}

fn call_sqlite_transaction_put_folder(
    it: &sqlite::Transaction,
    path: &str,
    record: Option<&impl Serialize>,
) -> Result<()> {
    sqlite::Transaction::put_folder(it, path, record)
}

fn sqlite_unit_row_type() {
    implements!(sqlite::UnitRow: Copy, Debug, Ord, Hash, Send, Sync);
}

fn sqlite_vector_index_type(it: sqlite::VectorIndex) {
    implements!(sqlite::VectorIndex: Send, Debug);
    let _: Box<sqlite::Snapshot> = it.0;
    let _: fn(&sqlite::VectorIndex, &str, &str) -> Result<Option<Vector>> =
        sqlite::VectorIndex::vector_of;
    let _: fn(
        &sqlite::VectorIndex,
        &Vector,
        usize,
        sqlite::ScanFilter<'_>,
    ) -> Result<sqlite::Nearest> = sqlite::VectorIndex::nearest;
}

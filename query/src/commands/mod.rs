//! The commands. Each module has one command's arguments, limits, work, result, merge rule and text.
//!
//! This is the list: the command line, MCP, HTTP and the schemas are all made from it. The module
//! `file_symbols` defines the type `FileSymbolsCommand`, and so on.

// These need no name to start from.
pub mod cycles;
pub mod overview;

// These follow edges.
pub mod affected_tests;
pub mod callees;
pub mod callers;
pub mod impact;
pub mod implementations;
pub mod importers;
pub mod neighbours;
pub mod path;
pub mod references;
pub mod unused;

// These find definitions and passages.
pub mod ask;
pub mod explore;
pub mod file_symbols;
pub mod routes;
pub mod search;
pub mod show;
pub mod similar;
pub mod source;
pub mod symbols;

// These are about control and data flow.
pub mod cfg;
pub mod flows;
pub mod slice;

// These are about plans and documents.
pub mod blocks;
pub mod bugs_for;
pub mod dag_ascii;
pub mod drift;
pub mod next;
pub mod package;
pub mod plan_status;
pub mod plans;
pub mod stale;
pub mod symbol_plans;
pub mod touching;

// These are about the graph itself.
pub mod cypher;
pub mod publish;
pub mod refresh;
pub mod repos;
pub mod status;
pub mod verify;

// This connects agents.
pub mod setup;

//! The binary, end to end, on real folders and git repositories. One test program, to link once.
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "helpers of tests fail as tests do"
)]

mod across;
mod ask;
mod clones;
mod commands;
mod concurrency;
mod cycles;
mod damage;
mod drift;
mod embeddings;
mod explore;
mod files;
mod flow;
mod freshness;
mod fuzz;
mod impact;
mod interface;
mod library;
mod logs;
mod many_repositories;
mod markup;
mod model_servers;
mod next;
mod overview;
mod package_contents;
mod packages;
mod plan_layouts;
mod plans;
mod random_edits;
mod ranking;
mod receipts;
mod resident;
mod routes;
mod score_calls;
mod search;
mod server;
mod setup;
mod source;
mod stale_pages;
mod stand_in;
mod support;
mod trust;
mod unused;
mod users;
mod whole;
mod wrapper;

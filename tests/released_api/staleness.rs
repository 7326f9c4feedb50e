//! The public items of `staleness`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use staleness::{
    Change, Class, Content, Decision, Digest, FileEntry, Folder, Latency, Manifest, Moment,
    Observation, Reading, Role, Scan, ScanError, Selector, SkipReason, StaleReason, Watch,
    WatchReport, WorkTree, decide, decode_text, parallel, read_file, window_start,
};

use crate::checks::{any, implements, unit_variants};

fn functions_and_constants() {
    let _: fn(Class, Observation, Duration, SystemTime) -> Decision = decide;
    let _: fn(&[u8]) -> String = decode_text;
    let _: fn(&Path, &str, &dyn Selector) -> Result<Option<Reading>, ScanError> = read_file;
    let _: fn(Option<SystemTime>, SystemTime, SystemTime) -> SystemTime = window_start;
}

fn call_parallel_for_each<Item: Sync, State, Output: Send, Error>(
    items: &[Item],
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Item) -> Output + Sync,
    consume: impl FnMut(&Item, Output) -> Result<(), Error>,
) -> Result<(), Error> {
    parallel::for_each(items, new_state, work, consume)
}

fn change_type(it: Change) {
    implements!(Change: Clone, Debug, Eq, Send, Sync);
    let _: String = it.path;
    let _: bool = it.is_deleted;
    let _: bool = it.is_new;
    let _: u64 = it.size;
    let _: Option<SystemTime> = it.at;
}

fn class_type() {
    implements!(Class: Copy, Debug, Ord, Hash, Serialize, DeserializeOwned, Display, FromStr, Send, Sync);
    unit_variants!(Class: Code, Plan, Embedding, Cpg, Package);
    let _: [Class; 4] = Class::ALL;
    let _: fn(Class) -> &'static str = Class::name;
    let _: fn(Class) -> &'static [Class] = Class::dependencies;
    let _: fn(Class) -> Latency = Class::latency;
}

fn content_type() {
    implements!(Content: Copy, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(Content: Named, Noted);
    let _: fn(Digest) -> Content = Content::Hashed;
    let _: fn(SkipReason) -> Content = Content::Skipped;
    let _: fn(Content) -> bool = Content::is_input;
}

fn decision_type() {
    implements!(Decision: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Decision: Serve, Generate, Refresh, Unavailable);
    let _: fn(StaleReason) -> Decision = Decision::ServeStale;
}

fn digest_type(it: Digest) {
    implements!(Digest: Copy, Debug, Eq, Hash, Serialize, DeserializeOwned, Display, Send, Sync);
    let _: [u8; 16] = it.0;
    let _: fn(&[u8]) -> Digest = Digest::of;
}

fn file_entry_type() {
    implements!(FileEntry: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
}

fn folder_type() {
    implements!(Folder: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
}

fn latency_type() {
    implements!(Latency: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Latency: Low, High);
}

fn manifest_type() {
    implements!(Manifest: Clone, Debug, Default, Eq, Send, Sync);
    let _: fn(&Manifest, &str) -> Option<Content> = Manifest::content;
    let _: fn(&Manifest) -> Vec<(String, SkipReason)> = Manifest::skipped;
    let _: fn(&Manifest) -> Digest = Manifest::head;
}

fn call_manifest_folders(it: &Manifest) -> impl Iterator<Item = (&str, &Folder)> {
    Manifest::folders(it)
}

fn call_manifest_files(it: &Manifest) -> impl Iterator<Item = (String, Content)> {
    Manifest::files(it)
}

fn call_manifest_input_sizes(it: &Manifest) -> impl Iterator<Item = u64> {
    Manifest::input_sizes(it)
}

fn moment_type() {
    implements!(Moment: Copy, Debug, Default, Eq, Send, Sync);
}

fn observation_type() {
    implements!(Observation: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Observation: Missing, Current);
    let _ = Observation::Stale {
        since: any::<Option<SystemTime>>(),
    };
    let _: fn(Observation, Duration, SystemTime) -> bool = Observation::is_due;
}

fn reading_type(it: Reading) {
    implements!(Reading: Debug, Send, Sync);
    let _: Content = it.content;
    let _: Vec<u8> = it.bytes;
}

fn role_type() {
    implements!(Role: Copy, Debug, Eq, Send, Sync);
    unit_variants!(Role: Read, Name, Note);
}

fn scan_type() {
    implements!(Scan: Debug, Default, Send, Sync);
    let _: fn(&Path, Manifest, &dyn Selector) -> Result<Scan, ScanError> = Scan::run;
    let _: fn(&Path, Manifest, &dyn Selector, Vec<String>) -> Result<Scan, ScanError> =
        Scan::run_over;
    let _: fn(&Path, Manifest, &dyn Selector) -> Result<Scan, ScanError> = Scan::run_afresh;
    let _: fn(&Path, &dyn Selector) -> Result<Scan, ScanError> = Scan::list;
    let _: fn(&mut Scan) -> Vec<String> = Scan::take_unread;
    let _: fn(&mut Scan, &str, Option<&Reading>) = Scan::record;
    let _: fn(&Scan) -> &Manifest = Scan::manifest;
    let _: fn(&Scan) -> Vec<Change> = Scan::changes;
    let _: fn(&Scan) -> bool = Scan::is_worth_storing;
}

fn call_scan_folders_to_store(it: &Scan) -> impl Iterator<Item = (&str, Option<&Folder>)> {
    Scan::folders_to_store(it)
}

fn scan_error_type() {
    implements!(ScanError: std::error::Error, Send, Sync);
}

struct OutsideSelector;

impl Selector for OutsideSelector {
    fn role(&self, _: &str) -> Option<Role> {
        any()
    }
    fn enters(&self, _: &str) -> bool {
        any()
    }
    fn is_input(&self, _: &str, _: &[u8]) -> bool {
        any()
    }
    fn size_limit(&self) -> u64 {
        any()
    }
}

fn selector() {
    let _: &dyn Selector = &OutsideSelector;
}

fn skip_reason_type() {
    implements!(SkipReason: Copy, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(SkipReason: TooLarge, Binary, Symlink, NotAFile, Unreadable, NameNotUtf8, OtherRepository);
}

fn stale_reason_type() {
    implements!(StaleReason: Copy, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    unit_variants!(StaleReason: WithinTtl, HighLatency, LockBusy, Timeout, RefreshFailed, RefreshDue);
}

fn watch_type() {
    implements!(Watch: Send, Sync);
    let _: fn(PathBuf) -> Watch = Watch::new;
    let _: fn(&Watch) -> &Path = Watch::root;
    let _: fn(&Watch) -> Moment = Watch::moment;
    let _: fn(&Watch) -> WatchReport = Watch::report;
    let _: fn(&Watch) = Watch::doubt_everything;
    let _: fn(&Watch, Class, &str) -> bool = Watch::certifies;
    let _: fn(&Watch, Class, String, Moment, &Manifest) = Watch::certify;
}

fn call_watch_suspects<Error>(
    it: &Watch,
    records: &[(&str, u64)],
    load: impl Fn(usize) -> Result<Folder, Error>,
) -> Result<(Vec<String>, Option<Moment>), Error> {
    Watch::suspects(it, records, load)
}

fn watch_report_type(it: WatchReport) {
    implements!(WatchReport: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: bool = it.uses_events;
    let _: Option<String> = it.reason;
    let _: usize = it.folders;
    let _: u64 = it.overflows;
}

fn work_tree_type() {
    implements!(WorkTree: Clone, Debug, Eq, Send, Sync);
    let _: fn(&Path) -> Option<WorkTree> = WorkTree::enclosing;
    let _: fn(&WorkTree) -> Option<PathBuf> = WorkTree::main_top;
    let _: fn(&WorkTree) -> &Path = WorkTree::top;
    let _: fn(&WorkTree) -> bool = WorkTree::is_shallow;
    let _: fn(&WorkTree) -> Option<String> = WorkTree::head_commit;
}

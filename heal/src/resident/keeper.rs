//! Keeps the classes caught up between queries, through the same entry as they use.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use staleness::Class;

use super::socket::Post;
use crate::{Demand, State, Workspace};

/// A heal waits for a tick with no event, so that a checkout is healed once.
const TICK: Duration = Duration::from_millis(250);
/// The longest that events, a TTL or a busy lock put off the next look.
const SOON: Duration = Duration::from_secs(2);
/// The pause with no cause to look. Git's index and new settings cause no event.
const IDLE: Duration = Duration::from_secs(10);
/// Nor do a new mount, a new hard link, or writes to a file that stays mapped.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

/// A thread that runs until this is dropped.
#[derive(Debug)]
pub struct Keeper {
    stop: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    /// `current` gives the workspace under the settings of the moment. Unless it `builds`, only
    /// classes that exist are kept up.
    pub fn start(current: impl Fn() -> Option<Workspace> + Send + 'static, builds: bool) -> Self {
        let (stop, stopped) = mpsc::channel();
        let run = move || {
            let (mut post, mut due, mut swept) = (None::<Post>, Instant::now(), Instant::now());
            let (mut seen, mut handled, mut workspace) = (None, None, current());
            loop {
                let watch = workspace
                    .as_ref()
                    .and_then(|workspace| workspace.watch.clone());
                let moment = watch.as_ref().map(|watch| watch.moment());
                let is_quiet = std::mem::replace(&mut seen, moment) == moment;
                if moment != handled {
                    due = due.min(Instant::now() + if is_quiet { Duration::ZERO } else { SOON });
                }
                if !post.as_ref().is_some_and(Post::is_reachable) {
                    post.take();
                    post = workspace.as_ref().and_then(Post::open);
                }
                if Instant::now() >= due {
                    if let Some(watch) = watch.as_ref().filter(|_| swept.elapsed() > BETWEEN_SWEEPS)
                    {
                        watch.doubt_everything();
                        swept = Instant::now();
                    }
                    workspace = current();
                    let is_fresh = workspace
                        .as_ref()
                        .is_none_or(|workspace| catch_up(workspace, builds));
                    let has_events = watch
                        .as_ref()
                        .is_some_and(|watch| watch.report().uses_events);
                    due = Instant::now() + if is_fresh && has_events { IDLE } else { SOON };
                    handled = moment;
                }
                if stopped.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        };
        Self {
            stop: Some(stop),
            thread: std::thread::Builder::new().spawn(run).ok(),
        }
    }
}

impl Drop for Keeper {
    /// Waits for it to tidy up, but not for a refresh: that is one transaction, and may be cut off.
    fn drop(&mut self) {
        self.stop = None;
        let give_up = Instant::now() + TICK;
        while self
            .thread
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
            && Instant::now() < give_up
        {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Whether nothing is left to do. The entry starts the costly refreshes on threads of their own.
fn catch_up(workspace: &Workspace, builds: bool) -> bool {
    if !builds && !workspace.has_built(Class::Code) {
        return true;
    }
    let healer = workspace.healer(Demand::Query);
    let code = healer.code();
    let mut states = vec![code.freshness.state, healer.cpg(&code).freshness.state];
    if builds || workspace.has_built(Class::Plan) {
        let plan = healer.plan(&code);
        states.extend([
            plan.freshness.state,
            healer.embedding(&code, &plan).freshness.state,
        ]);
        if workspace
            .state
            .file(crate::target::Part::Lexical.name(Class::Plan), "db")
            .exists()
        {
            states.push(healer.lexical(&code, &plan).freshness.state);
        }
    }
    code.view.is_some() && !states.contains(&State::Stale)
}

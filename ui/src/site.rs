//! From an address to a reply.

use std::sync::Arc;
use std::time::Duration;

use query::commands::plans::PlansCommand;
use query::commands::status::StatusCommand;
use query::{Class, Envelope, Page, Request, Service, State, Status, Unavailable};
use staleness::{Digest, WorkTree};

use crate::activity::Activity;
use crate::address::Address;
use crate::asking::{Asker, Trouble, page};
use crate::frame::{Frame, View};
use crate::pages::{self, states};

/// A page shows that a build is under way rather than wait longer for it.
const PATIENCE: Duration = Duration::from_millis(700);
/// A browser that opens a page is told that work is under way rather than wait longer for it.
const LONGEST_BLANK: Duration = Duration::from_secs(2);
const HTML: &str = "text/html; charset=utf-8";

/// What is sent to the browser.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The media type of the body.
    pub content_type: &'static str,
    /// The body.
    pub body: String,
}

/// The style sheet, script or icon at `path`. They say nothing of a repository, so they need no token.
pub fn asset(path: &str) -> Option<Reply> {
    let (content_type, body) = match path {
        "/ui/style.css" => (
            "text/css; charset=utf-8",
            include_str!("../assets/style.css"),
        ),
        "/ui/script.js" => (
            "text/javascript; charset=utf-8",
            include_str!("../assets/script.js"),
        ),
        "/ui/icon.svg" => ("image/svg+xml", include_str!("../assets/icon.svg")),
        _ => return None,
    };
    Some(Reply {
        status: 200,
        content_type,
        body: body.to_owned(),
    })
}

/// The form that asks for the token, and then goes on to the address `next`.
pub fn sign_in(next: &str, was_wrong: bool) -> Reply {
    Reply {
        status: 401,
        content_type: HTML,
        body: crate::frame::bare("Sign in", &states::sign_in(next, was_wrong)).into_string(),
    }
}

/// The pages about one repository.
#[derive(Debug)]
pub struct Pages {
    service: Service,
    activity: Arc<Activity>,
}

/// Whether the graph can be read.
enum Readiness {
    /// This changes whenever a page may.
    Ready(String),
    Building,
    Failed(Unavailable),
}

impl Pages {
    /// Pages that ask `service`, which reports its heals to `activity`.
    pub fn new(service: Service, activity: Arc<Activity>) -> Self {
        Self { service, activity }
    }

    /// The reply for `path` with the query string `query`.
    /// If the browser `is_opening` it, a slow page is left for the script to fetch.
    pub async fn reply(&self, path: &str, query: &str, is_opening: bool) -> Reply {
        let address = Address::parse(path, query);
        // The stamp is taken first, so that an edit during the rest has the page drawn again.
        let readiness = self.readiness().await;
        let stamp = match &readiness {
            Readiness::Ready(stamp) => stamp.clone(),
            Readiness::Building => format!("building {:?}", self.activity.step()),
            Readiness::Failed(why) => why.to_string(),
        };
        let stamp = Digest::of(stamp.as_bytes()).to_string();
        if address.view == "stamp" {
            return Reply {
                status: 200,
                content_type: "text/plain; charset=utf-8",
                body: stamp,
            };
        }
        let asker = Asker::new(&self.service);
        let drawn = match readiness {
            Readiness::Ready(_) if is_opening => {
                let drawn = tokio::time::timeout(LONGEST_BLANK, pages::draw(&asker, &address));
                drawn.await.unwrap_or_else(|_| Ok(states::working()))
            }
            Readiness::Ready(_) => pages::draw(&asker, &address).await,
            Readiness::Building => Ok(states::building(self.activity.step())),
            Readiness::Failed(why) => Err(Trouble::Unavailable(why)),
        };
        let view: View = drawn.unwrap_or_else(|trouble| states::trouble(&address, trouble));
        let frame = Frame {
            repository: &self.service.settings().name,
            address: &address,
            stamp: &stamp,
            caveats: &asker.into_caveats(),
        };
        Reply {
            status: view.status,
            content_type: HTML,
            body: frame.around(&view).into_string(),
        }
    }

    /// Heals the code and the plans, by the cheapest question that reads both.
    async fn readiness(&self) -> Readiness {
        let mut probe = Request::from(PlansCommand::default());
        probe.page = page(0, 0);
        probe.timeout = Some(PATIENCE);
        let answer = match self.service.answer(probe).await {
            Envelope::Ok(answer) => answer,
            Envelope::Unavailable(_) if self.is_building().await => return Readiness::Building,
            Envelope::Unavailable(why) => return Readiness::Failed(why),
        };
        // A commit changes no file, and still changes what a diff and the history say.
        let work_tree = WorkTree::enclosing(&self.service.settings().root);
        let mut stamp = format!("{:?}", work_tree.and_then(|tree| tree.head_commit()));
        for freshness in answer.freshness.values() {
            stamp += &format!(" {:?} {:?}", freshness.head, freshness.state);
        }
        Readiness::Ready(stamp)
    }

    /// Whether a graph is missing only because it has not been built yet.
    async fn is_building(&self) -> bool {
        let asker = Asker::new(&self.service);
        let status = asker.ask::<Status>(StatusCommand::default(), Page::default());
        let Ok(status) = status.await else {
            return false;
        };
        let classes = [Class::Code, Class::Plan];
        let inline = || {
            classes
                .iter()
                .filter_map(|class| status.freshness.get(class))
        };
        inline().all(|class| class.error.is_none())
            && inline().any(|class| class.state == State::Missing)
    }
}

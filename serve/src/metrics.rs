//! Counts and durations, for Prometheus.

use std::time::{Duration, Instant};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use query::{Action, Envelope, Progress, State};

type Labels = Vec<(&'static str, String)>;

pub(crate) struct Metrics {
    registry: Registry,
    queries: Family<Labels, Counter>,
    query_seconds: Family<Labels, Histogram>,
    stale_answers: Family<Labels, Counter>,
    heals: Family<Labels, Counter>,
    heal_seconds: Family<Labels, Histogram>,
}

impl Default for Metrics {
    fn default() -> Self {
        let durations = || {
            Family::<Labels, Histogram>::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.001, 4.0, 10))
            })
        };
        let mut this = Self {
            registry: Registry::with_prefix("intel_query"),
            queries: Family::default(),
            query_seconds: durations(),
            stale_answers: Family::default(),
            heals: Family::default(),
            heal_seconds: durations(),
        };
        this.registry.register(
            "queries",
            "Queries, by command and status",
            this.queries.clone(),
        );
        this.registry.register(
            "query_duration_seconds",
            "How long queries took",
            this.query_seconds.clone(),
        );
        this.registry.register(
            "stale_answers",
            "Answers that drew on a stale class",
            this.stale_answers.clone(),
        );
        this.registry.register(
            "heals",
            "Heals in this process, by class and outcome",
            this.heals.clone(),
        );
        this.registry.register(
            "heal_duration_seconds",
            "How long heals took",
            this.heal_seconds.clone(),
        );
        // A series must exist before it can be seen to rise.
        for class in query::Class::ALL {
            drop(
                this.stale_answers
                    .get_or_create(&vec![("class", class.to_string())]),
            );
        }
        this
    }
}

impl Metrics {
    /// Waits for the answer to `command`, and counts it.
    pub async fn observe(&self, command: &str, answer: impl Future<Output = Envelope>) -> Envelope {
        let started = Instant::now();
        let command = ("command", command.to_owned());
        let envelope = answer.await;
        self.query_seconds
            .get_or_create(&vec![command.clone()])
            .observe(started.elapsed().as_secs_f64());
        let status = if matches!(envelope, Envelope::Ok(_)) {
            "ok"
        } else {
            "unavailable"
        };
        self.queries
            .get_or_create(&vec![command, ("status", status.to_owned())])
            .inc();
        if let Envelope::Ok(answer) = &envelope {
            for (class, freshness) in &answer.freshness {
                if freshness.state == State::Stale {
                    let labels = vec![("class", class.to_string())];
                    self.stale_answers.get_or_create(&labels).inc();
                }
            }
        }
        envelope
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string can't fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

impl Progress for Metrics {
    fn healed(&self, name: &str, action: Option<Action>, took: Duration) {
        let outcome = match action {
            Some(Action::Generated) => "generated",
            Some(_) => "refreshed",
            None => "failed",
        };
        let class = ("class", name.to_owned());
        self.heal_seconds
            .get_or_create(&vec![class.clone()])
            .observe(took.as_secs_f64());
        self.heals
            .get_or_create(&vec![class, ("outcome", outcome.to_owned())])
            .inc();
    }
}

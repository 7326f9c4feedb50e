//! The calls that can run a method without naming it: through what it overrides, or its class.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use graph::{CodeGraph, Edge, EdgeKind, Name, NodeId};

/// Methods that run when their class is called.
const CONSTRUCTORS: [&str; 5] = [
    "__init__",
    "__new__",
    "constructor",
    "initialize",
    "__construct",
];
/// How languages name the inherited method itself, which rules out every override.
const SUPER_CALLS: [&str; 4] = ["super.", "super(", "base.", "parent::"];

/// An edge, redirected to the node that was asked about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub edge: Edge,
    /// The overridden method that it really ends at.
    pub through: Option<NodeId>,
}

impl Link {
    pub fn direct(edge: Edge) -> Self {
        Self {
            edge,
            through: None,
        }
    }
}

fn own_name(node: &NodeId) -> &str {
    let last = node.symbol.rsplit('.').next().unwrap_or_default();
    last.split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or(last)
}

fn is_constructor(node: &NodeId) -> bool {
    match own_name(node) {
        "initialize" => node.path.ends_with(".rb"),
        name => CONSTRUCTORS.contains(&name),
    }
}

/// The edges of `kinds` that may lead to `nodes` when the program runs.
pub(crate) fn links_to_callers(
    graph: &dyn CodeGraph,
    nodes: &[NodeId],
    kinds: &[EdgeKind],
) -> graph::Result<Vec<Link>> {
    let mut links = Vec::from_iter(
        graph
            .edges_into(nodes, kinds)?
            .into_iter()
            .map(Link::direct),
    );
    let (constructors, others): (Vec<_>, Vec<_>) = nodes.iter().cloned().partition(is_constructor);
    links.extend(calls_of_classes(graph, &constructors)?);

    let overriders = overriders_by_base(graph, others)?;
    if overriders.is_empty() {
        return Ok(links);
    }
    let mut sources = HashMap::new();
    for edge in graph.edges_into(
        &Vec::from_iter(overriders.keys().cloned()),
        &[EdgeKind::Calls],
    )? {
        if own_name(&edge.from) == own_name(&edge.to) && is_super_call(graph, &edge, &mut sources)?
        {
            continue;
        }
        links.extend(
            overriders
                .get(&edge.to)
                .into_iter()
                .flatten()
                .map(|method| Link {
                    edge: Edge {
                        to: method.clone(),
                        ..edge.clone()
                    },
                    through: Some(edge.to.clone()),
                }),
        );
    }
    Ok(links)
}

fn calls_of_classes(graph: &dyn CodeGraph, constructors: &[NodeId]) -> graph::Result<Vec<Link>> {
    if constructors.is_empty() {
        return Ok(Vec::new());
    }
    let in_a_class = graph
        .symbols(constructors)?
        .into_iter()
        .filter(|symbol| !symbol.parent.is_empty());
    let by_class = BTreeMap::from_iter(in_a_class.map(|symbol| {
        (
            NodeId::new(symbol.id.path.clone(), symbol.parent),
            symbol.id,
        )
    }));
    let calls = graph.edges_into(
        &Vec::from_iter(by_class.keys().cloned()),
        &[EdgeKind::Calls],
    )?;
    let redirect = |edge: Edge| {
        Some(Link::direct(Edge {
            to: by_class.get(&edge.to)?.clone(),
            ..edge
        }))
    };
    Ok(calls.into_iter().filter_map(redirect).collect())
}

/// Every method that one of `methods` overrides, however far up, with those that do.
fn overriders_by_base(
    graph: &dyn CodeGraph,
    mut methods: Vec<NodeId>,
) -> graph::Result<BTreeMap<NodeId, BTreeSet<NodeId>>> {
    methods.retain(|node| !node.is_file());
    let mut overriders = BTreeMap::<NodeId, BTreeSet<NodeId>>::new();
    let mut news = BTreeMap::from_iter(
        methods
            .into_iter()
            .map(|method| (method.clone(), BTreeSet::from([method]))),
    );
    while !news.is_empty() {
        let below = std::mem::take(&mut news);
        for edge in graph.edges_from(&Vec::from_iter(below.keys().cloned()), EdgeKind::Overrides)? {
            for method in below.get(&edge.from).into_iter().flatten() {
                if overriders
                    .entry(edge.to.clone())
                    .or_default()
                    .insert(method.clone())
                {
                    news.entry(edge.to.clone())
                        .or_default()
                        .insert(method.clone());
                }
            }
        }
    }
    Ok(overriders)
}

fn is_super_call(
    graph: &dyn CodeGraph,
    edge: &Edge,
    sources: &mut HashMap<Name, String>,
) -> graph::Result<bool> {
    if !sources.contains_key(&edge.path) {
        sources.insert(
            edge.path.clone(),
            graph.source(&edge.path)?.unwrap_or_default(),
        );
    }
    let line = sources
        .get(&edge.path)
        .and_then(|text| text.lines().nth((edge.line as usize).saturating_sub(1)))
        .unwrap_or_default();
    let starts_a_word = |(at, _): (usize, &str)| {
        !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.')
    };
    // `Base::run()` and `Base.run(self)` say the same, but in Rust that form is dispatched too.
    let class = edge
        .to
        .symbol
        .rsplit('.')
        .nth(1)
        .filter(|_| !edge.path.ends_with(".rs"));
    let by_class = class.map(|class| [format!("{class}::"), format!("{class}.")]);
    Ok(SUPER_CALLS
        .into_iter()
        .chain(by_class.iter().flatten().map(String::as_str))
        .any(|word| line.match_indices(word).any(starts_a_word)))
}

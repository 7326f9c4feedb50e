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
    let direct = graph.edges_into(nodes, kinds)?;
    let mut links: Vec<_> = direct.into_iter().map(Link::direct).collect();
    let (constructors, others): (Vec<_>, Vec<_>) = nodes.iter().cloned().partition(is_constructor);
    links.extend(calls_of_classes(graph, &constructors)?);

    let overriders = overriders_by_base(graph, others)?;
    if overriders.is_empty() {
        return Ok(links);
    }
    let bases: Vec<_> = overriders.keys().cloned().collect();
    let mut sources = HashMap::new();
    for edge in graph.edges_into(&bases, &[EdgeKind::Calls])? {
        let is_in_a_namesake = own_name(&edge.from) == own_name(&edge.to);
        if is_in_a_namesake && is_super_call(graph, &edge, &mut sources)? {
            continue;
        }
        for method in overriders.get(&edge.to).into_iter().flatten() {
            links.push(Link {
                edge: Edge {
                    to: method.clone(),
                    ..edge.clone()
                },
                through: Some(edge.to.clone()),
            });
        }
    }
    Ok(links)
}

/// The calls of the classes that `constructors` belong to, as calls of the constructors.
fn calls_of_classes(graph: &dyn CodeGraph, constructors: &[NodeId]) -> graph::Result<Vec<Link>> {
    if constructors.is_empty() {
        return Ok(Vec::new());
    }
    let mut by_class = BTreeMap::new();
    for symbol in graph.symbols(constructors)? {
        if !symbol.parent.is_empty() {
            let class = NodeId::new(symbol.id.path.clone(), symbol.parent);
            by_class.insert(class, symbol.id);
        }
    }
    let classes: Vec<_> = by_class.keys().cloned().collect();
    let mut links = Vec::new();
    for edge in graph.edges_into(&classes, &[EdgeKind::Calls])? {
        if let Some(constructor) = by_class.get(&edge.to) {
            let to = constructor.clone();
            links.push(Link::direct(Edge { to, ..edge }));
        }
    }
    Ok(links)
}

/// Every method that one of `methods` overrides, however far up, with those that do.
fn overriders_by_base(
    graph: &dyn CodeGraph,
    mut methods: Vec<NodeId>,
) -> graph::Result<BTreeMap<NodeId, BTreeSet<NodeId>>> {
    methods.retain(|node| !node.is_file());
    let mut overriders = BTreeMap::<NodeId, BTreeSet<NodeId>>::new();
    // These are the methods to go up from next, each with the overriders that are new to it.
    let mut pending = BTreeMap::<NodeId, BTreeSet<NodeId>>::new();
    for method in methods {
        pending.insert(method.clone(), BTreeSet::from([method]));
    }
    while !pending.is_empty() {
        let below = std::mem::take(&mut pending);
        let starts: Vec<_> = below.keys().cloned().collect();
        for edge in graph.edges_from(&starts, EdgeKind::Overrides)? {
            for method in below.get(&edge.from).into_iter().flatten() {
                let known = overriders.entry(edge.to.clone()).or_default();
                if known.insert(method.clone()) {
                    let new = pending.entry(edge.to.clone()).or_default();
                    new.insert(method.clone());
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
        let source = graph.source(&edge.path)?.unwrap_or_default();
        sources.insert(edge.path.clone(), source);
    }
    let line = sources
        .get(&edge.path)
        .and_then(|text| text.lines().nth((edge.line as usize).saturating_sub(1)))
        .unwrap_or_default();
    let has = |start: &str| {
        let continues_a_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let mut places = line.match_indices(start);
        places.any(|(at, _)| !line[..at].ends_with(continues_a_name))
    };
    if SUPER_CALLS.into_iter().any(has) {
        return Ok(true);
    }
    // `Base::run()` and `Base.run(self)` say the same, but in Rust that form is dispatched too.
    if edge.path.ends_with(".rs") {
        return Ok(false);
    }
    let class = edge.to.symbol.rsplit('.').nth(1);
    Ok(class.is_some_and(|class| has(&format!("{class}::")) || has(&format!("{class}."))))
}

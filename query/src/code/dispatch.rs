//! The calls that can run a method without naming it: through what it overrides, or its class.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use graph::{Edge, EdgeKind, Name, NodeId};

use super::heirs::Heirs;
use super::walkable::Walkable;

/// How languages name the inherited method itself, which rules out every override.
const SUPER_CALLS: [&str; 4] = ["super.", "super(", "base.", "parent::"];

/// An edge, redirected to the node that was asked about.
pub(crate) struct Link {
    pub edge: Edge,
    /// The overridden method that it really ends at.
    pub through: Option<NodeId>,
    /// All the methods that it may reach in that one's place, sorted. The edge ends at the first.
    /// Calls share the list, or many calls of a method with many overrides would square the cost.
    pub overriders: Option<Rc<[NodeId]>>,
}

impl Link {
    pub fn direct(edge: Edge) -> Self {
        Self {
            edge,
            through: None,
            overriders: None,
        }
    }
}

fn own_name(node: &NodeId) -> &str {
    let last = node.symbol.rsplit('.').next().unwrap_or_default();
    last.split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or(last)
}

pub(crate) fn is_constructor(node: &NodeId) -> bool {
    let language = extract::language_name(&node.path).unwrap_or_default();
    extract::is_constructor_name(language, own_name(node))
}

/// The text of each file that has been read, with the offsets of its lines.
#[derive(Default)]
pub(super) struct ReadFiles(HashMap<Name, (String, Vec<usize>)>);

/// The edges of `kinds` that may lead to `nodes` when the program runs. Those that start at a node
/// which `is_listed` may be left out.
pub(super) fn links_to_callers(
    graph: &dyn Walkable,
    nodes: &[NodeId],
    kinds: &[EdgeKind],
    is_listed: impl Fn(&NodeId) -> bool,
    files: &mut ReadFiles,
    heirs: &mut Heirs<'_>,
) -> graph::Result<Vec<Link>> {
    let direct = graph.edges_into(nodes, kinds)?;
    let mut links: Vec<_> = direct.into_iter().map(Link::direct).collect();
    let (constructors, others): (Vec<_>, Vec<_>) = nodes.iter().cloned().partition(is_constructor);
    if kinds.contains(&EdgeKind::Calls) {
        links.extend(calls_of_classes(graph, &constructors)?);
    }

    let overriders = overriders_by_base(graph, others)?;
    if overriders.is_empty() {
        return Ok(links);
    }
    let bases: Vec<_> = overriders.keys().cloned().collect();
    let mut dispatched = kinds.to_vec();
    dispatched.retain(|kind| matches!(kind, EdgeKind::Calls | EdgeKind::References));
    let mut lists = HashMap::<(NodeId, EdgeKind, Vec<NodeId>), Rc<[NodeId]>>::new();
    for edge in graph.edges_into(&bases, &dispatched)? {
        if is_listed(&edge.from) {
            continue;
        }
        let is_in_a_namesake = own_name(&edge.from) == own_name(&edge.to);
        if is_in_a_namesake && is_super_call(graph, &edge, files)? {
            continue;
        }
        let key = (edge.to.clone(), edge.kind, heirs.receivers_of(&edge)?);
        let methods = match lists.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let (_, _, receivers) = new.key();
                let mut reached = Vec::new();
                for method in overriders.get(&edge.to).into_iter().flatten() {
                    // A method that is passed on is dispatched later. The mention of a function
                    // pointer mostly stores another function in it.
                    let is_dispatched =
                        edge.kind == EdgeKind::Calls || own_name(method) == own_name(&edge.to);
                    if is_dispatched && heirs.may_have(receivers, method)? {
                        reached.push(method.clone());
                    }
                }
                new.insert(reached.into())
            }
        };
        if let Some(first) = methods.first() {
            links.push(Link {
                through: Some(edge.to.clone()),
                overriders: Some(Rc::clone(methods)),
                edge: Edge {
                    to: first.clone(),
                    ..edge
                },
            });
        }
    }
    Ok(links)
}

/// The calls of the classes that have or inherit `constructors`, as calls of the constructors.
fn calls_of_classes(graph: &dyn Walkable, constructors: &[NodeId]) -> graph::Result<Vec<Link>> {
    let mut pending = Vec::new();
    for constructor in constructors {
        if let Some((class, _)) = constructor.symbol.rsplit_once('.') {
            pending.push((NodeId::new(constructor.path.clone(), class), constructor));
        }
    }
    let mut by_class = BTreeMap::<NodeId, BTreeSet<&NodeId>>::new();
    while !pending.is_empty() {
        let mut level = BTreeMap::<NodeId, Vec<&NodeId>>::new();
        for (class, constructor) in pending.drain(..) {
            if by_class
                .entry(class.clone())
                .or_default()
                .insert(constructor)
            {
                level.entry(class).or_default().push(constructor);
            }
        }
        let classes: Vec<_> = level.keys().cloned().collect();
        for edge in graph.edges_into(&classes, &[EdgeKind::Extends])? {
            for constructor in level.get(&edge.to).into_iter().flatten() {
                pending.push((edge.from.clone(), *constructor));
            }
        }
        // A subclass with a constructor of its own has an edge if that calls the inherited one.
        let own = |(class, constructor): &(NodeId, &NodeId)| {
            let id = format!("{}.{}", class.symbol, own_name(constructor));
            NodeId::new(class.path.clone(), id)
        };
        let candidates: Vec<_> = pending.iter().map(own).collect();
        let overriding = graph.symbols(&candidates)?;
        let overriding: BTreeSet<_> = overriding.into_iter().map(|symbol| symbol.id).collect();
        pending.retain(|heir| !overriding.contains(&own(heir)));
    }
    let classes: Vec<_> = by_class.keys().cloned().collect();
    let mut links = Vec::new();
    for edge in graph.edges_into(&classes, &[EdgeKind::Calls])? {
        for constructor in by_class.get(&edge.to).into_iter().flatten() {
            let to = (*constructor).clone();
            links.push(Link::direct(Edge { to, ..edge.clone() }));
        }
    }
    Ok(links)
}

/// Every method that one of `methods` overrides, however far up, with those that do.
fn overriders_by_base(
    graph: &dyn Walkable,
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

fn is_super_call<'s>(
    graph: &dyn Walkable,
    edge: &Edge,
    ReadFiles(sources): &'s mut ReadFiles,
) -> graph::Result<bool> {
    if !sources.contains_key(&edge.path) {
        let source = graph.source(&edge.path)?.unwrap_or_default();
        let breaks = source.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        sources.insert(edge.path.clone(), (source, line_starts));
    }
    let line_of = |(text, line_starts): &'s (String, Vec<usize>)| {
        let start = line_starts.get((edge.line as usize).checked_sub(1)?)?;
        text[*start..].lines().next()
    };
    let line = sources
        .get(&edge.path)
        .and_then(line_of)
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

//! Answers [`CodeGraph`] reads from the server.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use graph::{
    CodeGraph, Confidence, Counts, Edge, EdgeKind, File, FileGraph, Links, Name, NodeId, Result,
    Symbol, SymbolKind, UnresolvedCall,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Server;
use crate::schema::{CODE_TYPES, FOREIGN_KINDS, any_type_of, time, type_of, uid};

const FILE: &str = "RETURN [f.path, f.language, f.line_count, f.indexed_at] AS row";
const SYMBOL: &str = "RETURN [s.path, s.position, s.id, s.name, s.qualified_name, s.kind, s.parent,
    [s.start_line, s.line, s.end_line], s.signature, coalesce(s.doc, '')] AS row";
const EDGE: &str = "RETURN [[a.path, a.id], e.path, e.line, toLower(type(e)), [b.path, b.id], e.confidence] AS row";
const UNRESOLVED: &str = "RETURN [u.path, u.name, u.callers, u.lines] AS row";
/// Binds `n` to each symbol or file of `$uids`.
const NODES: &str = "UNWIND $uids AS uid CALL { WITH uid MATCH (n:Symbol {uid: uid}) RETURN n
    UNION ALL WITH uid MATCH (n:File {uid: uid}) RETURN n }";
const FILES: &str = "UNWIND $uids AS uid MATCH (f:File {uid: uid})";

/// A row of [`SYMBOL`]. It is read by position, and sorts by file and then in source order.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct SymbolRow {
    path: String,
    position: usize,
    id: String,
    name: Name,
    qualified_name: String,
    kind: SymbolKind,
    parent: String,
    lines: [u32; 3],
    signature: String,
    doc: String,
}

impl SymbolRow {
    fn into_symbol(self) -> Symbol {
        let [start_line, line, end_line] = self.lines;
        Symbol {
            id: NodeId::parse(&self.path, &self.id),
            name: self.name,
            qualified_name: self.qualified_name,
            kind: self.kind,
            parent: NodeId::parse(&self.path, &self.parent).symbol,
            start_line,
            line,
            end_line,
            signature: self.signature,
            doc: self.doc,
        }
    }
}

/// One end of an edge. It is read by position.
#[derive(Deserialize)]
struct EndRow {
    path: String,
    id: String,
}

/// A row of [`EDGE`]. It is read by position.
#[derive(Deserialize)]
struct EdgeRow {
    from: EndRow,
    path: Name,
    line: u32,
    kind: EdgeKind,
    to: EndRow,
    confidence: Confidence,
}

impl EdgeRow {
    fn into_edge(self) -> Edge {
        Edge {
            from: NodeId::parse(&self.from.path, &self.from.id),
            path: self.path,
            line: self.line,
            kind: self.kind,
            to: NodeId::parse(&self.to.path, &self.to.id),
            confidence: self.confidence,
        }
    }
}

/// One repository's graph on a server.
///
/// Reads are not isolated from the owner's writes. Compare [`Server::repo`] before and after.
#[derive(Clone, Debug)]
pub struct ServerGraph {
    server: Rc<Server>,
    repo: String,
}

impl ServerGraph {
    /// The graph of `repo` on `server`.
    pub fn new(server: Rc<Server>, repo: &str) -> Self {
        Self {
            server,
            repo: repo.to_owned(),
        }
    }

    /// What [`crate::Mirror::set_boundary`] was given for this graph, if anything.
    pub fn boundary(&self) -> Result<Option<String>> {
        let state = self.server.repo(&self.repo)?;
        Ok(state.boundary().map(str::to_owned))
    }

    pub(crate) fn read<T: DeserializeOwned>(
        &self,
        cypher: &str,
        mut parameters: Value,
    ) -> Result<Vec<T>> {
        if parameters["uids"].as_array().is_some_and(Vec::is_empty) {
            return Ok(Vec::new());
        }
        parameters["repo"] = json!(self.repo);
        Ok(self.server.read(cypher, parameters)?)
    }

    /// The parameter `$uids`, each once.
    pub(crate) fn uids(&self, ids: &[impl std::fmt::Display]) -> Value {
        let uids: BTreeSet<_> = ids.iter().map(|id| uid(&self.repo, id)).collect();
        json!({"uids": uids})
    }

    fn read_files(&self, matching: &str, parameters: Value) -> Result<Vec<File>> {
        let mut rows: Vec<(Name, Name, u32, u64)> =
            self.read(&format!("{matching} {FILE}"), parameters)?;
        rows.sort();
        let file = |(path, language, line_count, at)| File {
            path,
            language,
            line_count,
            indexed_at: time(at),
        };
        Ok(rows.into_iter().map(file).collect())
    }

    fn read_symbols(&self, matching: &str, parameters: Value) -> Result<Vec<Symbol>> {
        let mut rows: Vec<SymbolRow> = self.read(&format!("{matching} {SYMBOL}"), parameters)?;
        rows.sort();
        Ok(rows.into_iter().map(SymbolRow::into_symbol).collect())
    }

    fn read_edges(&self, matching: &str, parameters: Value) -> Result<Vec<Edge>> {
        let rows: Vec<EdgeRow> = self.read(&format!("{matching} {EDGE}"), parameters)?;
        let mut edges: Vec<_> = rows.into_iter().map(EdgeRow::into_edge).collect();
        edges.sort();
        Ok(edges)
    }

    fn read_unresolved(&self, matching: &str, parameters: Value) -> Result<Vec<UnresolvedCall>> {
        let rows: Vec<(String, Name, Vec<String>, Vec<u32>)> =
            self.read(&format!("{matching} {UNRESOLVED}"), parameters)?;
        let mut calls = Vec::new();
        for (path, name, callers, lines) in rows {
            for (caller, line) in callers.iter().zip(lines) {
                calls.push(UnresolvedCall {
                    from: NodeId::parse(&path, caller),
                    line,
                    name: name.clone(),
                });
            }
        }
        calls.sort();
        Ok(calls)
    }

    fn unresolved_in(&self, paths: &[Name]) -> Result<Vec<UnresolvedCall>> {
        self.read_unresolved(
            &format!("{FILES} MATCH (f)-[:HAS_UNRESOLVED]->(u)"),
            self.uids(paths),
        )
    }
}

impl CodeGraph for ServerGraph {
    fn counts(&self) -> Result<Counts> {
        let types = &*CODE_TYPES;
        let cypher = format!(
            "MATCH (f:File {{repo: $repo}})
             WITH COUNT {{ (f)-[:DECLARES]->() }} AS symbols, COUNT {{ (f)-[:DECLARES*0..1]->()-[:{types}]->() }} AS edges,
                  reduce(calls = 0, lines IN [(f)-[:HAS_UNRESOLVED]->(u) | u.lines] | calls + size(lines)) AS calls
             RETURN [count(*), sum(symbols), sum(edges), sum(calls)] AS row"
        );
        let [files, symbols, edges, unresolved_calls] =
            self.read(&cypher, json!({}))?.pop().unwrap_or_default();
        Ok(Counts {
            files,
            symbols,
            edges,
            unresolved_calls,
        })
    }

    fn all_files(&self) -> Result<Vec<File>> {
        self.read_files("MATCH (f:File {repo: $repo})", json!({}))
    }

    fn files(&self, paths: &[Name]) -> Result<Vec<File>> {
        self.read_files(FILES, self.uids(paths))
    }

    fn source(&self, path: &str) -> Result<Option<String>> {
        let cypher = format!("{FILES} RETURN f.source AS row");
        Ok(self.read(&cypher, self.uids(&[path]))?.pop())
    }

    fn symbol_names(&self, keep: &mut dyn FnMut(&str) -> bool) -> Result<Vec<Name>> {
        let cypher = "MATCH (s:Symbol {repo: $repo}) WHERE s.name IS NOT NULL RETURN collect(DISTINCT s.name) AS row";
        let mut names: Vec<Name> = self.read(cypher, json!({}))?.pop().unwrap_or_default();
        names.retain(|name| keep(name));
        Ok(names)
    }

    fn symbols_named(&self, names: &[Name]) -> Result<Vec<Symbol>> {
        let names = BTreeSet::from_iter(names);
        self.read_symbols(
            "UNWIND $names AS name MATCH (s:Symbol {repo: $repo, name: name})",
            json!({"names": names}),
        )
    }

    fn symbols_in(&self, paths: &[Name]) -> Result<Vec<Symbol>> {
        self.read_symbols(
            &format!("{FILES} MATCH (f)-[:DECLARES]->(s)"),
            self.uids(paths),
        )
    }

    fn symbols(&self, ids: &[NodeId]) -> Result<Vec<Symbol>> {
        self.read_symbols(
            "UNWIND $uids AS uid MATCH (s:Symbol {uid: uid})",
            self.uids(ids),
        )
    }

    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        let types = any_type_of(kinds);
        self.read_edges(
            &format!("{NODES} WITH n AS b MATCH (a)-[e:{types}]->(b)"),
            self.uids(targets),
        )
    }

    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> Result<Vec<Edge>> {
        let label = type_of(kind);
        self.read_edges(
            &format!("{NODES} WITH n AS a MATCH (a)-[e:{label}]->(b)"),
            self.uids(sources),
        )
    }

    fn calls_from(&self, callers: &[NodeId]) -> Result<Links> {
        let edges = self.edges_from(callers, EdgeKind::Calls)?;
        let paths: Vec<_> = callers.iter().map(|caller| caller.path.clone()).collect();
        let mut unresolved = self.unresolved_in(&paths)?;
        let callers = BTreeSet::from_iter(callers);
        unresolved.retain(|call| callers.contains(&call.from));
        Ok(Links { edges, unresolved })
    }

    fn unresolved_calls_named(&self, name: &str) -> Result<Vec<UnresolvedCall>> {
        self.read_unresolved(
            "MATCH (u:UnresolvedCalls {repo: $repo, name: $name})",
            json!({"name": name}),
        )
    }

    fn file_graphs(&self, paths: &[Name]) -> Result<Vec<FileGraph>> {
        let mut parts = BTreeMap::new();
        for file in self.files(paths)? {
            let part = FileGraph {
                file,
                symbols: Vec::new(),
                links: Links::default(),
            };
            parts.insert(part.file.path.clone(), part);
        }
        for symbol in self.symbols_in(paths)? {
            if let Some(part) = parts.get_mut(&symbol.id.path) {
                part.symbols.push(symbol);
            }
        }
        let types = &*CODE_TYPES;
        let own = format!(
            "{FILES} MATCH (f)-[:DECLARES*0..1]->(a)-[e:{types}]->(b) WHERE e.path = f.path"
        );
        let mut edges = self.read_edges(&own, self.uids(paths))?;
        for kind in FOREIGN_KINDS {
            let label = type_of(kind);
            let foreign = format!("UNWIND $uids AS uid MATCH (a)-[e:{label} {{owner: uid}}]->(b)");
            edges.extend(self.read_edges(&foreign, self.uids(paths))?);
        }
        edges.sort();
        for edge in edges {
            if let Some(part) = parts.get_mut(&edge.path) {
                part.links.edges.push(edge);
            }
        }
        for call in self.unresolved_in(paths)? {
            if let Some(part) = parts.get_mut(&call.from.path) {
                part.links.unresolved.push(call);
            }
        }
        Ok(paths.iter().filter_map(|path| parts.remove(path)).collect())
    }
}

//! Sends the server the difference in the code class.
//!
//! Each `File` node carries a digest of its nodes and one of its edges. They are cleared before a
//! file is touched and set again at the end, so a write that is cut off anywhere can be resumed.

use std::collections::{BTreeMap, HashMap};

use graph::export::records;
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, File, FileGraph, Name};
use serde_json::{Map, Value, json};

use crate::Mirror;
use crate::repo::code_summary;
use crate::schema::{CODE_TYPES, FOREIGN_KINDS, VERSION, label_of, nanos, type_of};
use crate::server::Result;
use crate::texts::text_digest;

/// Files sent at once, which bounds the memory on both sides.
const FILES_PER_ROUND: usize = 250;
const SOURCE_BYTES_PER_BATCH: usize = 4 << 20;

/// The digests of a file's nodes and of its edges. A write that was cut off leaves none.
type Digests = (Option<String>, Option<String>);

/// How the server's files differ from the local ones. The lists of local files are sorted.
#[derive(Default)]
struct Difference {
    with_new_nodes: Vec<Name>,
    with_new_edges: Vec<Name>,
    /// The files that differ, and of which the server has an earlier state.
    replaced: Vec<Name>,
    /// The files that only the server has.
    gone: Vec<Name>,
    /// The rows that give each file that differs its new digests.
    digests: Vec<Value>,
}

impl Difference {
    fn replaces(&self, path: &Name) -> bool {
        self.replaced.binary_search(path).is_ok()
    }
}

impl Mirror<'_> {
    /// Makes the server's code graph equal `local`. `advance` is told how many files there are to
    /// send, and how many have been.
    pub fn send_code(&self, local: &SqliteCodeGraph, advance: &dyn Fn(usize, usize)) -> Result<()> {
        let difference = self.compare_files(local)?;
        let Difference {
            with_new_nodes,
            with_new_edges,
            replaced,
            gone,
            digests,
        } = &difference;
        self.for_each(
            "MATCH (f:File {uid: row.uid}) REMOVE f.nodes_digest, f.edges_digest",
            &self.file_rows(replaced.iter().chain(gone)),
        )?;

        let total = with_new_nodes.len() + with_new_edges.len();
        let mut done = 0;
        // Nodes are updated by id and deleted last, so that the edges into them stay.
        let mut kept_symbols = Vec::new();
        for path in gone {
            kept_symbols.push(json!({"uid": self.uid(path), "kept": []}));
        }
        for paths in with_new_nodes.chunks(FILES_PER_ROUND) {
            let parts = local.file_graphs(paths)?;
            for part in &parts {
                if difference.replaces(&part.file.path) {
                    let ids: Vec<_> = part
                        .symbols
                        .iter()
                        .map(|symbol| symbol.id.to_string())
                        .collect();
                    kept_symbols.push(json!({"uid": self.uid(&part.file.path), "kept": ids}));
                }
            }
            self.send_nodes(local, parts)?;
            done += paths.len();
            advance(total, done);
        }

        let with_old_edges = with_new_edges
            .iter()
            .filter(|path| difference.replaces(path));
        self.remove_edges(&self.file_rows(with_old_edges.chain(gone)))?;
        for paths in with_new_edges.chunks(FILES_PER_ROUND) {
            let parts = local.file_graphs(paths)?;
            self.send_edges(&parts)?;
            self.send_unresolved_calls(&parts)?;
            done += paths.len();
            advance(total, done);
        }

        self.delete(
            "MATCH (:File {uid: row.uid})-[:DECLARES]->(n) WHERE NOT n.id IN row.kept",
            &kept_symbols,
        )?;
        self.delete(
            "MATCH (n:File {uid: row.uid})",
            &self.file_rows(gone.iter()),
        )?;
        self.update("File", digests)?;
        self.send_project_files(local)?;

        self.summary.borrow_mut().extend(code_summary(local)?);
        let mut sent = self.sent.borrow_mut();
        sent.files += digests.len();
        sent.removed_files += gone.len();
        Ok(())
    }

    /// What decides the nodes of the file at `path`, in a form that is equal on every machine.
    fn content_digest(local: &SqliteCodeGraph, path: &str) -> Result<String> {
        let text = text_digest(&local.source(path)?.unwrap_or_default());
        let extractor = &local.0.revision().extractor;
        Ok(format!("{VERSION}.{extractor}.{text}"))
    }

    fn compare_files(&self, local: &SqliteCodeGraph) -> Result<Difference> {
        let listing = "MATCH (f:File {repo: $repo}) RETURN collect([f.path, [f.nodes_digest, f.edges_digest]]) AS row";
        let listed: Vec<Vec<(Name, Digests)>> =
            self.server.read(listing, json!({"repo": self.repo}))?;
        let mut on_server: HashMap<_, _> = listed.into_iter().flatten().collect();

        let mut difference = Difference::default();
        for (path, [nodes, edges]) in local.digests()? {
            let nodes_digest = if self.is_publishing {
                Self::content_digest(local, &path)?
            } else {
                format!("{VERSION}.{nodes:x}")
            };
            let edges_digest = format!("{VERSION}.{edges:x}");
            let stored = on_server.remove(&path);
            let is_on_server = stored.is_some();
            let (stored_nodes, stored_edges) = stored.unwrap_or_default();
            let has_new_nodes = stored_nodes.as_ref() != Some(&nodes_digest);
            let has_new_edges = stored_edges.as_ref() != Some(&edges_digest);
            if !has_new_nodes && !has_new_edges {
                continue;
            }
            if has_new_nodes {
                difference.with_new_nodes.push(path.clone());
            }
            // A file that was parsed again sends its edges too, so `refresh --force` repairs a server.
            difference.with_new_edges.push(path.clone());
            difference.digests.push(json!({
                "uid": self.uid(&path),
                "nodes_digest": nodes_digest,
                "edges_digest": edges_digest,
            }));
            if is_on_server {
                difference.replaced.push(path);
            }
        }
        difference.gone = on_server.into_keys().collect();
        Ok(difference)
    }

    fn file_rows<'p>(&self, paths: impl Iterator<Item = &'p Name>) -> Vec<Value> {
        paths
            .map(|path| json!({"uid": self.uid(path), "path": path}))
            .collect()
    }

    fn send_nodes(&self, local: &SqliteCodeGraph, parts: Vec<FileGraph>) -> Result<()> {
        let mut files = Vec::new();
        let mut symbols = Vec::new();
        let mut source_bytes = 0;
        for mut part in parts {
            let file = part.file.clone();
            let source = local.source(&file.path)?.unwrap_or_default();
            source_bytes += source.len();
            let start_lines: Vec<_> = part
                .symbols
                .iter()
                .map(|symbol| symbol.start_line)
                .collect();

            // Without edges, the records are the file's own and then one for each symbol.
            part.links.edges.clear();
            let mut nodes = records(part).map(|record| self.properties(&record));
            files.push(file_node(nodes.next().unwrap_or_default(), &file, source));
            for (position, (mut node, start_line)) in nodes.zip(start_lines).enumerate() {
                node.insert("position".to_owned(), json!(position));
                node.insert("start_line".to_owned(), json!(start_line));
                symbols.push(json!({"file": self.uid(&file.path), "node": node}));
            }
            if source_bytes > SOURCE_BYTES_PER_BATCH {
                self.update("File", &files)?;
                files.clear();
                source_bytes = 0;
            }
        }
        self.update("File", &files)?;
        self.for_each(
            "MATCH (f:File {uid: row.file}) MERGE (n:Symbol {uid: row.node.uid}) SET n = row.node
             WITH f, n WHERE NOT EXISTS { (n)<-[:DECLARES]-() } CREATE (f)-[:DECLARES]->(n)",
            &symbols,
        )
    }

    /// Removes what the files of `rows` own, wherever it starts.
    fn remove_edges(&self, rows: &[Value]) -> Result<()> {
        let types = &*CODE_TYPES;
        let own = format!(
            "MATCH (:File {{uid: row.uid}})-[:DECLARES*0..1]->()-[e:{types}]->() WHERE e.path = row.path"
        );
        self.disconnect(&own, rows)?;
        for kind in FOREIGN_KINDS {
            let foreign = format!("MATCH ()-[e:{} {{owner: row.uid}}]->()", type_of(kind));
            self.disconnect(&foreign, rows)?;
        }
        self.delete("MATCH (:File {uid: row.uid})-[:HAS_UNRESOLVED]->(n)", rows)
    }

    fn send_edges(&self, parts: &[FileGraph]) -> Result<()> {
        // Labels and types can't be parameters, so each combination needs a statement of its own.
        let mut by_shape = BTreeMap::<_, Vec<Value>>::new();
        for part in parts {
            let path = &part.file.path;
            let file = self.uid(path);
            for edge in &part.links.edges {
                // Only an edge that starts in another file can't be found from its own.
                let owner = (edge.from.path != *path).then_some(&file);
                let row = json!({
                    "from": self.uid(&edge.from),
                    "to": self.uid(&edge.to),
                    "properties": {
                        "line": edge.line,
                        "confidence": edge.confidence,
                        "path": path,
                        "owner": owner,
                    },
                });
                let shape = (label_of(&edge.from), edge.kind, label_of(&edge.to));
                by_shape.entry(shape).or_default().push(row);
            }
        }
        for ((from, kind, to), rows) in by_shape {
            self.connect([from, &type_of(kind), to], &rows)?;
        }
        Ok(())
    }

    /// Makes one node for each name that a file calls and that is tied to nothing.
    fn send_unresolved_calls(&self, parts: &[FileGraph]) -> Result<()> {
        let mut rows = Vec::new();
        for part in parts {
            let path = &part.file.path;
            let file = self.uid(path);
            let mut by_name = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
            for call in &part.links.unresolved {
                let (callers, lines) = by_name.entry(&call.name).or_default();
                callers.push(call.from.to_string());
                lines.push(call.line);
            }
            for (name, (callers, lines)) in by_name {
                rows.push(json!({
                    "file": file,
                    "node": {
                        "repo": self.repo,
                        "name": name,
                        "path": path,
                        "callers": callers,
                        "lines": lines,
                    },
                }));
            }
        }
        let create = "MATCH (f:File {uid: row.file}) CREATE (f)-[:HAS_UNRESOLVED]->(n:UnresolvedCalls) SET n = row.node";
        self.for_each(create, &rows)
    }
}

/// Adds to the exported `properties` of `file` what a reader needs besides.
fn file_node(mut properties: Map<String, Value>, file: &File, source: String) -> Value {
    properties.insert("line_count".to_owned(), json!(file.line_count));
    properties.insert("indexed_at".to_owned(), json!(nanos(file.indexed_at)));
    properties.insert("source_digest".to_owned(), text_digest(&source).into());
    properties.insert("source".to_owned(), source.into());
    properties.into()
}

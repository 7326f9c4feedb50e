//! Sends the server the difference in the code class.
//!
//! Each `File` node carries a digest of its nodes and one of its edges. They are cleared before a
//! file is touched and set again at the end, so a write that is cut off anywhere can be resumed.

use std::collections::{BTreeMap, HashMap};

use graph::export::records;
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, FileGraph, Name};
use serde_json::{Value, json};

use crate::Mirror;
use crate::schema::{CODE_TYPES, VERSION, label_of, nanos, type_of};
use crate::server::Result;

/// Files sent at once, which bounds the memory on both sides.
const FILES_PER_ROUND: usize = 250;
const SOURCE_BYTES_PER_BATCH: usize = 4 << 20;

type Digests = (Option<String>, Option<String>);

impl Mirror<'_> {
    /// Makes the server's code graph equal `local`. `advance` is told how many files there are to
    /// send, and how many have been.
    pub fn send_code(&self, local: &SqliteCodeGraph, advance: &dyn Fn(usize, usize)) -> Result<()> {
        let listing = "MATCH (f:File {repo: $repo}) RETURN collect([f.path, [f.nodes_digest, f.edges_digest]]) AS row";
        let listed: Vec<Vec<(Name, Digests)>> =
            self.server.read(listing, json!({"repo": self.repo}))?;
        let mut theirs: HashMap<_, _> = listed.into_iter().flatten().collect();
        let (mut with_new_nodes, mut with_new_edges, mut known, mut digests) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (path, [nodes, edges]) in local.digests()? {
            let ours = [nodes, edges].map(|digest| Some(format!("{VERSION}.{digest:x}")));
            let stored = theirs.remove(&path);
            let (nodes, edges) = stored.clone().unwrap_or_default();
            with_new_nodes.extend((nodes != ours[0]).then(|| path.clone()));
            // A file that was parsed again sends its edges too, so `refresh --force` repairs a server.
            with_new_edges.extend((edges != ours[1] || nodes != ours[0]).then(|| path.clone()));
            if [nodes, edges] != ours {
                digests.push(json!({"uid": self.uid(&path), "nodes_digest": ours[0], "edges_digest": ours[1]}));
                known.extend(stored.map(|_| path));
            }
        }
        let gone: Vec<_> = theirs.into_keys().collect();
        let rows = |paths: &mut dyn Iterator<Item = &Name>| {
            Vec::from_iter(paths.map(|path| json!({"uid": self.uid(path), "path": path})))
        };
        let is_known = |path: &&Name| known.binary_search(path).is_ok();
        self.for_each(
            "MATCH (f:File {uid: row.uid}) REMOVE f.nodes_digest, f.edges_digest",
            &rows(&mut known.iter().chain(&gone)),
        )?;

        // Nodes are updated by id and deleted last, so that the edges into them stay.
        let (total, mut done) = (with_new_nodes.len() + with_new_edges.len(), 0);
        let mut kept_symbols: Vec<_> = gone
            .iter()
            .map(|path| json!({"uid": self.uid(path), "kept": []}))
            .collect();
        for paths in with_new_nodes.chunks(FILES_PER_ROUND) {
            let parts = local.file_graphs(paths)?;
            let changed = parts.iter().filter(|part| is_known(&&part.file.path));
            kept_symbols.extend(changed.map(|part| {
                json!({"uid": self.uid(&part.file.path), "kept": Vec::from_iter(part.symbols.iter().map(|symbol| symbol.id.to_string()))})
            }));
            self.send_nodes(local, parts)?;
            done += paths.len();
            advance(total, done);
        }
        self.remove_edges(&rows(
            &mut with_new_edges.iter().filter(is_known).chain(&gone),
        ))?;
        for paths in with_new_edges.chunks(FILES_PER_ROUND) {
            self.send_edges(&local.file_graphs(paths)?)?;
            done += paths.len();
            advance(total, done);
        }
        self.delete(
            "MATCH (:File {uid: row.uid})-[:DECLARES]->(n) WHERE NOT n.id IN row.kept",
            &kept_symbols,
        )?;
        self.delete("MATCH (n:File {uid: row.uid})", &rows(&mut gone.iter()))?;
        self.update("File", &digests)
    }

    fn send_nodes(&self, local: &SqliteCodeGraph, parts: Vec<FileGraph>) -> Result<()> {
        let (mut files, mut symbols, mut size) = (Vec::new(), Vec::new(), 0);
        for mut part in parts {
            let (file, source) = (
                part.file.clone(),
                local.source(&part.file.path)?.unwrap_or_default(),
            );
            let start_lines: Vec<_> = part
                .symbols
                .iter()
                .map(|symbol| symbol.start_line)
                .collect();
            part.links.edges.clear();
            let mut nodes = records(part).map(|record| self.properties(&record));
            size += source.len();
            let mut properties = nodes.next().unwrap_or_default();
            let more = [
                ("line_count", json!(file.line_count)),
                ("indexed_at", json!(nanos(file.indexed_at))),
                ("source", source.into()),
            ];
            properties.extend(more.map(|(name, value)| (name.to_owned(), value)));
            files.push(properties.into());
            for (position, (mut node, start_line)) in nodes.zip(start_lines).enumerate() {
                node.extend([
                    ("position".to_owned(), json!(position)),
                    ("start_line".to_owned(), json!(start_line)),
                ]);
                symbols.push(json!({"file": self.uid(&file.path), "node": node}));
            }
            if size > SOURCE_BYTES_PER_BATCH {
                self.update("File", &std::mem::take(&mut files))?;
                size = 0;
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
        self.disconnect("MATCH ()-[e:IMPLEMENTS {owner: row.uid}]->()", rows)?;
        self.delete("MATCH (:File {uid: row.uid})-[:HAS_UNRESOLVED]->(n)", rows)
    }

    fn send_edges(&self, parts: &[FileGraph]) -> Result<()> {
        let mut by_shape = BTreeMap::<_, Vec<Value>>::new();
        let mut unresolved = Vec::new();
        for part in parts {
            let (path, file) = (&part.file.path, self.uid(&part.file.path));
            for edge in &part.links.edges {
                let owner = (edge.from.path != *path).then_some(&file);
                let properties = json!({"line": edge.line, "confidence": edge.confidence, "path": path, "owner": owner});
                let row = json!({"from": self.uid(&edge.from), "to": self.uid(&edge.to), "properties": properties});
                by_shape
                    .entry((label_of(&edge.from), edge.kind, label_of(&edge.to)))
                    .or_default()
                    .push(row);
            }
            let mut by_name = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
            for call in &part.links.unresolved {
                let (callers, lines) = by_name.entry(&call.name).or_default();
                callers.push(call.from.to_string());
                lines.push(call.line);
            }
            let nodes = by_name.into_iter().map(|(name, (callers, lines))| json!({"repo": self.repo, "name": name, "path": path, "callers": callers, "lines": lines}));
            unresolved.extend(nodes.map(|node| json!({"file": file, "node": node})));
        }
        for ((from, kind, to), rows) in by_shape {
            self.connect([from, &type_of(kind), to], &rows)?;
        }
        self.for_each("MATCH (f:File {uid: row.file}) CREATE (f)-[:HAS_UNRESOLVED]->(n:UnresolvedCalls) SET n = row.node", &unresolved)
    }
}

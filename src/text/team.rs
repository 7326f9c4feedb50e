//! Cypher's rows and the list of repositories as text.

use query::{List, RepoEntry, Table};

use super::writer::{BOLD, DIM, PLAIN, Writer, counted};

const WIDEST_COLUMN: usize = 60;

pub fn table(out: &mut Writer<'_>, table: &Table) {
    let text = |value: &serde_json::Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let rows = table.rows.iter().map(|row| row.iter().map(text).collect());
    let lines: Vec<Vec<String>> = [table.columns.clone()].into_iter().chain(rows).collect();
    let width_of = |column: usize| {
        lines
            .iter()
            .filter_map(|line| line.get(column))
            .map(|cell| cell.chars().count())
            .max()
    };
    let widths = Vec::from_iter(
        (0..table.columns.len()).map(|column| width_of(column).unwrap_or(0).min(WIDEST_COLUMN)),
    );
    for (number, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.is_empty())
    {
        let cells = line
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        out.put(
            if number == 0 { BOLD } else { PLAIN },
            cells.collect::<String>().trim_end(),
        )
        .end();
    }
    let more = if table.truncated {
        "; raise --limit for more"
    } else {
        ""
    };
    out.put(DIM, &(counted(table.rows.len(), "row") + more))
        .end();
}

pub fn repos(out: &mut Writer<'_>, repos: &List<RepoEntry>) {
    for repo in &repos.results {
        out.put(BOLD, &repo.name)
            .line(&match (&repo.path, repo.has_checkout) {
                (Some(path), true) => format!("  {path}"),
                (Some(path), false) => format!("  {path} (not there)"),
                (None, _) => "  (on the server)".to_owned(),
            });
    }
    match repos.total {
        0 => {
            out.line("No repositories are listed. Add one with `intel-query repos add NAME PATH`.")
        }
        _ => out.list_end(repos),
    }
}

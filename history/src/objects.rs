//! Reads many old versions of files from one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::Repository;

/// Larger versions of a file are not read.
const LARGEST_BLOB: usize = 4 << 20;

/// One `git cat-file --batch`, started when it is first needed and again if it dies.
pub(crate) struct Objects<'a> {
    pub repository: &'a Repository,
    reader: Option<Batch>,
}

/// A running `git cat-file --batch`.
struct Batch {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Batch {
    fn start(repository: &Repository) -> io::Result<Self> {
        let mut process = repository
            .command(&["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            process,
            output: BufReader::new(output),
        })
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // These fail only if the process is gone already, which is all that is wanted.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl<'a> Objects<'a> {
    pub fn of(repository: &'a Repository) -> Self {
        Self {
            repository,
            reader: None,
        }
    }

    /// The id and bytes of the blob that `name` names, or `None` if there is none.
    pub fn read(&mut self, name: &str) -> io::Result<Option<(String, Vec<u8>)>> {
        let mut batch = match self.reader.take() {
            Some(batch) => batch,
            None => Batch::start(self.repository)?,
        };
        let input = batch.process.stdin.as_mut();
        writeln!(input.ok_or(io::ErrorKind::BrokenPipe)?, "{name}")?;
        let blob = read_reply(&mut batch.output)?;
        self.reader = Some(batch);
        Ok(blob)
    }

    /// Copies the blob `id` to `out`, however large it is. Returns whether the clone has it.
    pub fn copy(&mut self, id: &str, out: &mut impl Write) -> io::Result<bool> {
        let mut batch = match self.reader.take() {
            Some(batch) => batch,
            None => Batch::start(self.repository)?,
        };
        let input = batch.process.stdin.as_mut();
        writeln!(input.ok_or(io::ErrorKind::BrokenPipe)?, "{id}")?;
        let mut header = String::new();
        batch.output.read_line(&mut header)?;
        // git says that the blob is missing, or ends because it may not fetch it.
        let Some((_, size)) = header.trim_end().split_once(" blob ") else {
            return Ok(false);
        };
        let size = size.parse().map_err(io::Error::other)?;
        io::copy(&mut batch.output.by_ref().take(size), out)?;
        // A newline follows the content, so this fails if that was cut short.
        batch.output.read_exact(&mut [0])?;
        self.reader = Some(batch);
        Ok(true)
    }
}

fn read_reply(output: &mut impl BufRead) -> io::Result<Option<(String, Vec<u8>)>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    match header.trim_end().split(' ').collect::<Vec<_>>()[..] {
        [.., "missing"] => Ok(None),
        [id, "blob", size] => {
            let size = match size.parse::<usize>() {
                Ok(size) if size <= LARGEST_BLOB => size,
                _ => return Err(io::ErrorKind::FileTooLarge.into()),
            };
            // A newline follows the content.
            let mut bytes = vec![0; size + 1];
            output.read_exact(&mut bytes)?;
            bytes.pop();
            Ok(Some((id.to_owned(), bytes)))
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_reply_gives_no_more_than_it_holds() {
        let reply = b"ab12 blob 5\nhello\n";
        assert_eq!(
            read_reply(&mut &reply[..]).unwrap(),
            Some(("ab12".into(), b"hello".into()))
        );
        let replacements: [&[u8]; 7] = [
            b"",
            b" ",
            b"\n",
            b"\xff",
            b"-",
            b"9",
            b"99999999999999999999",
        ];
        for start in 0..reply.len() {
            for (end, replacement) in
                (start..=reply.len()).flat_map(|end| replacements.map(|one| (end, one)))
            {
                let mangled = [&reply[..start], replacement, &reply[end..]].concat();
                if let Ok(Some((_, bytes))) = read_reply(&mut &mangled[..]) {
                    assert!(
                        bytes.is_empty() || mangled.windows(bytes.len()).any(|part| part == bytes)
                    );
                }
            }
        }
    }
}

//! Writes the file for `--save`, without ever replacing a file of another kind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path};

use anyhow::{Context, ensure};

pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// An existing `file` is replaced only if `is_same_kind` accepts the start of its content. `kind`
/// is for the error message.
pub fn save_file(
    file: &Path,
    content: &str,
    kind: &str,
    is_same_kind: fn(&str) -> bool,
) -> anyhow::Result<()> {
    let name = file.display();
    let describe_error = || format!("--save: {name} cannot be written");
    if file.exists() {
        let prefix = read_prefix(file).with_context(describe_error)?;
        ensure!(is_same_kind(&prefix), "--save: {name} is not {kind}, so it is left as it is.");
    }
    replace_file(file, content).with_context(describe_error)
}

fn read_prefix(file: &Path) -> io::Result<String> {
    let mut prefix = Vec::new();
    if file.is_file() {
        File::open(file)?.take(10_000).read_to_end(&mut prefix)?;
    }
    Ok(String::from_utf8_lossy(&prefix).into_owned())
}

/// Writes a temporary file and renames it, so a failure leaves the old file intact.
fn replace_file(file: &Path, content: &str) -> io::Result<()> {
    // If `file` is a symbolic link, its target is replaced.
    let file = if file.exists() { fs::canonicalize(file)? } else { path::absolute(file)? };
    let directory = file.parent().unwrap_or(&file);
    let mut temporary_file =
        tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    writeln!(temporary_file, "{content}")?;
    if let Ok(old_metadata) = fs::metadata(&file) {
        if old_metadata.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        temporary_file.as_file().set_permissions(old_metadata.permissions())?;
    }
    temporary_file.persist(&file)?;
    Ok(())
}

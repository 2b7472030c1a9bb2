//! Distinguishes solutions from the other files in a download.

use std::fs;
use std::path::Path;

use crate::analysis::tokenizer::contains_word;
use crate::runner::python::source::{decode_source, read_code};

/// A directory with one of these files is a report.
pub const MANIFEST_NAME: &str = ".tic-tac-toe-report";
pub const LOCK_NAME: &str = ".tic-tac-toe-lock";

const IGNORED_NAMES: &str =
    "__macosx __pycache__ venv site-packages node_modules thumbs.db desktop.ini";
/// A directory with one of these entries is a virtual environment.
pub const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
const ENVIRONMENT_ENTRIES: &str = "pyvenv.cfg conda-meta bin scripts lib lib64 include share etc";

const DOCUMENT_EXTENSIONS: &str = "doc docx odt pages pdf rtf ppt pptx xls xlsx csv md";
const IMAGE_EXTENSIONS: &str = "png jpg jpeg gif bmp heic webp svg ico mov mp4";
const LINK_EXTENSIONS: &str = "url webloc lnk html htm gdoc desktop";
const ARCHIVE_EXTENSIONS: &str = "rar 7z gz tar tgz";

pub const IGNORED_REASON: &str = "it is a hidden file, a cache or a backup";

/// Hidden files, caches, and editors' locks and backups.
pub fn is_ignored(name: &str) -> bool {
    let name = name.to_lowercase();
    contains_word(IGNORED_NAMES, &name)
        || name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".pyc", ".swp"].iter().any(|suffix| name.ends_with(suffix))
}

pub fn is_part_of_environment(name: &str) -> bool {
    contains_word(ENVIRONMENT_ENTRIES, &name.to_lowercase())
}

pub fn has_environment(directory: &Path) -> bool {
    ENVIRONMENT_MARKERS.iter().any(|marker| directory.join(marker).exists())
}

pub fn is_report(directory: &Path) -> bool {
    [MANIFEST_NAME, LOCK_NAME].iter().any(|name| directory.join(name).exists())
}

/// `is_in_environment` is whether the entry's directory is a virtual environment. A student can
/// create one directly in their own directory, beside their code.
pub fn find_ignore_reason(
    name: &str,
    path: &Path,
    is_in_environment: bool,
) -> Option<&'static str> {
    let has_code = || {
        let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
        entries.any(|entry| is_python(&entry.file_name().to_string_lossy(), &entry.path()))
    };
    if is_ignored(name) {
        Some(IGNORED_REASON)
    } else if is_in_environment && is_part_of_environment(name)
        || has_environment(path) && !has_code()
    {
        Some("it belongs to a virtual environment")
    } else {
        is_report(path).then_some("it is a report")
    }
}

pub fn is_image(name: &str) -> bool {
    contains_word(IMAGE_EXTENSIONS, &get_extension(name))
}

pub fn is_zip(name: &str) -> bool {
    get_extension(name) == "zip"
}

/// If the extension is unknown, the content decides.
pub fn is_python(name: &str, file: &Path) -> bool {
    let name = name.to_lowercase();
    if [".py", ".pyw", ".py.txt"].iter().any(|suffix| name.ends_with(suffix)) {
        return true;
    }
    if is_zip(&name) || classify_extension(&name).is_some() || get_extension(&name) == "ipynb" {
        return false;
    }
    let text = read_text(file);
    let has_line = |prefix: &str| text.lines().any(|line| line.trim_start().starts_with(prefix));
    let has_function =
        text.lines().any(|line| line.trim_start().starts_with("def ") && line.contains("):"));
    !text.contains('\0') && (has_function || has_line("import turtle") || has_line("import random"))
}

pub fn read_text(file: &Path) -> String {
    decode_source(&read_code(file).unwrap_or_default())
}

/// Returns text such as "essay.docx is a document".
pub fn describe_file(name: &str) -> String {
    format!("{name} is {}", classify_extension(name).unwrap_or("not a Python program"))
}

fn classify_extension(name: &str) -> Option<&'static str> {
    let kinds = [
        (DOCUMENT_EXTENSIONS, "a document"),
        (IMAGE_EXTENSIONS, "a picture"),
        (LINK_EXTENSIONS, "a link or a web page"),
        (ARCHIVE_EXTENSIONS, "an archive, but not a zip"),
    ];
    let extension = get_extension(name);
    kinds.into_iter().find(|(list, _)| contains_word(list, &extension)).map(|(_, kind)| kind)
}

fn get_extension(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub fn strip_extensions(name: &str) -> String {
    let mut stem = name;
    // Twice, for "game.py.txt". The 2 of "hw 5.2" is not an extension.
    for _ in 0..2 {
        if let Some((rest, extension)) = stem.rsplit_once('.')
            && extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && (stem == name || extension.eq_ignore_ascii_case("py"))
            && extension.len() <= 6
        {
            stem = rest;
        }
    }
    stem.to_string()
}

//! Extracts a zip into the temporary directory, within the limits in docs/class.md.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::submission::file_kinds::{ENVIRONMENT_MARKERS, is_ignored, is_part_of_environment};

const MEGABYTE: u64 = 1 << 20;
/// In bytes.
const MAX_NAME_LENGTH: usize = 240;
pub const MAX_STUDENT_FILE_COUNT: usize = 20_000;
pub const MAX_DIRECTORY_DEPTH: usize = 30;
/// A deeper entry is not extracted. Its ancestors are, so the walker reports `MAX_DIRECTORY_DEPTH`.
const MAX_EXTRACTED_DEPTH: usize = 2 * MAX_DIRECTORY_DEPTH;
/// The class's zip, a student's in that, and one more.
const MAX_ZIP_DEPTH: usize = 3;

/// The limits for a download's own zip, or for all the zips of one student.
pub struct ExtractionQuota {
    max_megabytes: u64,
    max_file_count: usize,
    used_bytes: u64,
    used_file_count: usize,
}

impl ExtractionQuota {
    pub const DOWNLOAD: ExtractionQuota = ExtractionQuota::new(10_000, 500_000);
    pub const STUDENT: ExtractionQuota = ExtractionQuota::new(1000, MAX_STUDENT_FILE_COUNT);

    const fn new(max_megabytes: u64, max_file_count: usize) -> ExtractionQuota {
        ExtractionQuota { max_megabytes, max_file_count, used_bytes: 0, used_file_count: 0 }
    }

    fn reserve_space(&mut self, file_count: usize, bytes: u64) -> io::Result<()> {
        if file_count > self.max_file_count - self.used_file_count {
            return Err(io::Error::other(format!(
                "at most {} files are unpacked",
                self.max_file_count
            )));
        }
        if bytes > self.max_megabytes * MEGABYTE - self.used_bytes {
            return Err(io::Error::other(format!(
                "at most {} MB are unpacked",
                self.max_megabytes
            )));
        }
        self.used_file_count += file_count;
        self.used_bytes += bytes;
        Ok(())
    }
}

/// `depth` is the number of zips that contain this one.
pub fn extract_zip(
    zip: &Path,
    directory: &Path,
    depth: usize,
    quota: &mut ExtractionQuota,
) -> io::Result<()> {
    if depth >= MAX_ZIP_DEPTH {
        return Err(io::Error::other(format!("zips are unpacked only {MAX_ZIP_DEPTH} deep")));
    }
    let mut archive = ZipArchive::new(io::BufReader::new(File::open(zip)?))?;
    let (included_entries, directories) = list_included_entries(&mut archive)?;
    // The limits are checked before anything is extracted.
    let bytes = included_entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.size));
    quota.reserve_space(included_entries.len().max(directories.len()), bytes)?;
    for subdirectory in directories {
        fs::create_dir_all(directory.join(subdirectory))?;
    }
    for entry in included_entries {
        extract_entry(&mut archive, &entry, directory)?;
    }
    Ok(())
}

type Archive = ZipArchive<io::BufReader<File>>;

struct Entry {
    index: usize,
    path: PathBuf,
    size: u64,
}

/// Returns the files and the directories. An ignored file or directory becomes an empty directory,
/// so that it is still listed.
fn list_included_entries(archive: &mut Archive) -> io::Result<(Vec<Entry>, BTreeSet<PathBuf>)> {
    let mut entries = Vec::new();
    let mut environments = BTreeSet::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index)?;
        let path = sanitize_path(&file.name()?);
        let is_too_deep = path.components().count() > MAX_EXTRACTED_DEPTH;
        let path: PathBuf = path.components().take(MAX_EXTRACTED_DEPTH).collect();
        let is_marker =
            |path: &&Path| ENVIRONMENT_MARKERS.iter().any(|marker| path.ends_with(marker));
        environments
            .extend(path.ancestors().find(is_marker).and_then(Path::parent).map(PathBuf::from));
        entries.push((Entry { index, path, size: file.size() }, file.is_dir() || is_too_deep));
    }
    let is_excluded = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_in_environment = path.parent().is_some_and(|parent| environments.contains(parent));
        is_ignored(&name) || (is_in_environment && is_part_of_environment(&name))
    };
    let mut files = Vec::new();
    let mut directories = BTreeSet::new();
    for (entry, is_directory) in entries {
        match entry.path.ancestors().filter(is_excluded).last() {
            Some(excluded) => directories.extend([excluded.into()]),
            None if is_directory => directories.extend([entry.path]),
            None if entry.path.file_name().is_some() => {
                directories.extend(entry.path.parent().map(PathBuf::from));
                files.push(entry);
            }
            None => {}
        }
    }
    Ok((files, directories))
}

/// Returns a relative path without `..`, and without characters that this platform forbids.
pub fn sanitize_path(name: &str) -> PathBuf {
    let components =
        name.split(['/', '\\']).filter(|component| !["", ".", ".."].contains(&component.trim()));
    let is_forbidden = |character: char| {
        character.is_control() || (cfg!(windows) && ":*?\"<>|".contains(character))
    };
    components.map(|component| shorten_name(&component.replace(is_forbidden, "_"))).collect()
}

/// A name in a legacy encoding can grow past the file system's limit when it is decoded. The start
/// of a name identifies the student, and its end has the extension.
fn shorten_name(name: &str) -> String {
    if name.len() <= MAX_NAME_LENGTH {
        return name.to_string();
    }
    let (start, end) = (name.floor_char_boundary(180), name.ceil_char_boundary(name.len() - 40));
    format!("{}~{:08x}~{}", &name[..start], crc32fast::hash(name.as_bytes()), &name[end..])
}

fn extract_entry(archive: &mut Archive, entry: &Entry, directory: &Path) -> io::Result<()> {
    let file = archive.by_index(entry.index)?;
    let mut path = directory.join(&entry.path);
    // A symbolic link is extracted as a regular file with the extension `.lnk`.
    if file.is_symlink() {
        path.as_mut_os_string().push(".lnk");
    }
    // Two names can differ only in letter case, which Windows and macOS ignore.
    if path.exists() {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        path.set_file_name(format!("{stem} ({}).{extension}", entry.index));
    }
    let copied = io::copy(&mut file.take(entry.size + 1), &mut File::create_new(path)?)?;
    if copied > entry.size {
        return Err(io::Error::other(format!(
            "zip entry {} exceeds its declared size of {} bytes",
            entry.path.display(),
            entry.size
        )));
    }
    Ok(())
}

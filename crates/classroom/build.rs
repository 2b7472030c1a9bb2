//! Sets `GRADER_FINGERPRINT` to a checksum of the grader's source. A report runs an unchanged
//! submission again only if this value has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for directory in ["src", "python", "../engine/src"] {
        println!("cargo::rerun-if-changed={directory}");
        hash_tree(Path::new(directory), &mut hasher)?;
    }
    println!("cargo::rustc-env=GRADER_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    let mut children =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}

//! Reads and decodes a Python source file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// About 100 times the size of a long solution.
const MAX_FILE_BYTES: u64 = 1_000_000;

pub fn read_code(file: &Path) -> io::Result<Vec<u8>> {
    if !fs::metadata(file)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut code = Vec::new();
    File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut code)?;
    if code.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_FILE_BYTES} bytes")));
    }
    Ok(code)
}

/// Normalizes newlines, so that line numbers match Python's.
pub fn decode_source(code: &[u8]) -> String {
    let text = String::from_utf8_lossy(code);
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

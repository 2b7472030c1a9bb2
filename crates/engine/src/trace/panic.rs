//! Describes a panic by the student's file, although it comes from the traced copy of that file.

use std::panic::PanicHookInfo;

pub struct PanicDescription {
    /// Without its directory, which for the traced copy is a build directory.
    pub file_name: String,
    pub line: Option<u32>,
    pub message: String,
}

pub fn describe_panic(panic: &PanicHookInfo) -> PanicDescription {
    let path = panic.location().map_or("", |location| location.file());
    PanicDescription {
        file_name: path.rsplit(['/', '\\']).next().unwrap_or(path).to_string(),
        line: panic.location().map(|location| location.line()),
        message: panic.payload_as_str().unwrap_or_default().replace('\n', " "),
    }
}

pub fn print_traced_panic(panic: &PanicHookInfo) {
    let PanicDescription { file_name, line, message } = describe_panic(panic);
    eprintln!("{file_name}, line {}: panic: {message}", line.unwrap_or_default());
}

//! Generates traced copies of `starter.rs` and of a fixture, as the root package's build script does.

use std::path::Path;
use std::{env, fs};

fn main() {
    for (name, file) in [("starter", "../../src/starter.rs"), ("syntax", "../fixtures/syntax.rs")] {
        println!("cargo::rerun-if-changed={file}");
        let source = fs::read_to_string(file).unwrap();
        let module = instrument::instrument_module(name, &source).unwrap();
        fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join(format!("{name}.rs")), module)
            .unwrap();
    }
}

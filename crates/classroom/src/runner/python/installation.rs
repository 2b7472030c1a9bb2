//! Finds a Python interpreter: Thonny's, which students use, or else one on PATH.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs};

use anyhow::{Context, ensure};

/// Prints one line for each field of `Installation`. `sys.stdlib_module_names` is new in 3.10.
const PROBE_SCRIPT: &str = "
import sys
from importlib.machinery import PathFinder
has_turtle = all(PathFinder.find_spec(name) for name in ['turtle', 'tkinter'])
names = ' '.join(getattr(sys, 'stdlib_module_names', ['']))
print('is', sys.executable, sys.version.split()[0], has_turtle, names, sep='\\n')";

pub struct Installation {
    pub path: PathBuf,
    version: String,
    is_from_thonny: bool,
    pub has_turtle: bool,
    pub standard_modules: Vec<String>,
}

impl Installation {
    fn is_supported(&self) -> bool {
        !self.standard_modules.is_empty()
    }

    /// Returns a name such as "Thonny's Python 3.10.11".
    pub fn format_name(&self) -> String {
        let prefix = if self.is_from_thonny { "Thonny's " } else { "" };
        format!("{prefix}Python {}", self.version)
    }
}

impl fmt::Display for Installation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.format_name(), self.path.display())
    }
}

pub fn find_python(requested_path: Option<&Path>) -> anyhow::Result<Installation> {
    if let Some(path) = requested_path {
        let name = path.display();
        let installation = probe_any_interpreter(path)
            .with_context(|| format!("--python: {name} is not Python 3.10 or later."))?;
        ensure!(
            installation.is_supported(),
            "{installation} is too old: check needs Python 3.10 or later. If it came with the \
             32-bit Thonny, install the 64-bit Thonny instead."
        );
        return Ok(installation);
    }
    if let Some(installation) =
        list_thonny_interpreters().iter().find_map(|path| probe_interpreter(path))
    {
        return Ok(Installation { is_from_thonny: true, ..installation });
    }
    let mut without_turtle = None;
    for installation in
        ["python3", "python", "py"].iter().filter_map(|name| probe_interpreter(Path::new(name)))
    {
        if installation.has_turtle {
            return Ok(installation);
        }
        without_turtle.get_or_insert(installation);
    }
    let message = "There is no Python 3.10 or later, in Thonny or on the path. Install Thonny, or \
                   give --python PATH.";
    without_turtle.context(message)
}

fn probe_interpreter(path: &Path) -> Option<Installation> {
    probe_any_interpreter(path).filter(Installation::is_supported)
}

/// `sys.executable` also bypasses launchers, which are slow. The Windows Store's `python` stub
/// fails the probe.
fn probe_any_interpreter(path: &Path) -> Option<Installation> {
    let mut command = Command::new(path);
    let output = command
        .args(["-I", "-X", "utf8", "-c", PROBE_SCRIPT])
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let output = String::from_utf8_lossy(&output.stdout);
    let lines: Vec<&str> = output.lines().collect();
    let ["is", path, version, has_turtle, standard_modules] = lines[..] else { return None };
    Some(Installation {
        path: path.into(),
        version: version.to_string(),
        is_from_thonny: false,
        has_turtle: has_turtle == "True",
        standard_modules: standard_modules.split_whitespace().map(String::from).collect(),
    })
}

/// Returns the interpreters of Thonny's per-user and system-wide installations.
fn list_thonny_interpreters() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    #[cfg(windows)]
    paths.extend(list_registry_interpreters());
    for (variable, directory) in [
        ("LOCALAPPDATA", "Programs/Thonny"),
        ("ProgramFiles", "Thonny"),
        ("ProgramFiles(x86)", "Thonny"),
    ] {
        if let Some(base) = env::var_os(variable) {
            paths.push(Path::new(&base).join(directory).join("python.exe"));
        }
    }

    let home = env::home_dir().unwrap_or_default();
    paths.push(home.join("apps/thonny/bin/python3"));
    for applications in [PathBuf::from("/Applications"), home.join("Applications")] {
        let framework = applications.join("Thonny.app/Contents/Frameworks/Python.framework");
        let Ok(versions) = fs::read_dir(framework.join("Versions")) else { continue };
        for version in versions.flatten() {
            let program = format!("bin/python{}", version.file_name().display());
            paths.push(version.path().join(program));
        }
    }
    paths.retain(|path| path.is_file());
    paths
}

/// Thonny's installer records the path of `thonny.exe` in the registry.
#[cfg(windows)]
fn list_registry_interpreters() -> Vec<PathBuf> {
    const KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\App Paths\thonny.exe";
    let mut paths = Vec::new();
    for registry in [winreg::HKCU, winreg::HKLM] {
        if let Ok(key) = registry.open_subkey(KEY)
            && let Ok(thonny) = key.get_value::<String, _>("")
        {
            paths.push(Path::new(&thonny).with_file_name("python.exe"));
        }
    }
    paths
}

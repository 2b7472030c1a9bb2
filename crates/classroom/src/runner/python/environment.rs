//! The environment variables of a Python solution. It can print them, so it gets only those that
//! Python and Tk need.

use std::env;
use std::process::Command;

const INHERITED_NAMES: &str = "DISPLAY XAUTHORITY LANG LC_ALL LC_CTYPE TCL_LIBRARY TK_LIBRARY \
    LD_LIBRARY_PATH HOME USERPROFILE APPDATA PYTHONUSERBASE SYSTEMROOT SYSTEMDRIVE WINDIR";

pub fn restrict_variables(command: &mut Command) {
    command.env_clear();
    // Windows searches PATH for DLLs.
    let path = if cfg!(windows) { env::var_os("PATH") } else { Some("/usr/bin:/bin".into()) };
    command.env("PATH", path.unwrap_or_default());
    command.envs(INHERITED_NAMES.split(' ').filter_map(|name| Some((name, env::var_os(name)?))));
    // A solution can greet its user by one of these.
    command.envs(["USER", "USERNAME", "LOGNAME"].map(|name| (name, "student")));
}

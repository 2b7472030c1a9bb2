//! Process information from Linux's /proc.

use std::fs;
use std::process::{Command, Stdio};

/// A negative `target` is a process group.
pub fn send_signal(name: &str, target: &str) {
    Command::new("kill").args(["-s", name, "--", target]).stderr(Stdio::null()).status().unwrap();
}

/// Zombie processes are omitted.
pub fn list_group_members(group: u32) -> Vec<u32> {
    list_by_stat_field(2, group)
}

pub fn list_children(parent: u32) -> Vec<u32> {
    list_by_stat_field(1, parent)
}

fn list_by_stat_field(field: usize, id: u32) -> Vec<u32> {
    let member = |name: &str| {
        let stat = fs::read_to_string(format!("/proc/{name}/stat")).ok()?;
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        name.parse().ok().filter(|_| fields[0] != "Z" && fields[field] == id.to_string())
    };
    let entries = fs::read_dir("/proc").unwrap().flatten();
    entries.filter_map(|entry| member(entry.file_name().to_str()?)).collect()
}

/// Proportional set size: a page that several processes share is divided among them.
pub fn get_proportional_mib(process: u32) -> f64 {
    read_memory_field(process, "Pss:")
}

/// Anonymous memory does not depend on which other programs are running.
pub fn get_anonymous_mib(process: u32) -> f64 {
    read_memory_field(process, "Anonymous:")
}

fn read_memory_field(process: u32, field: &str) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap();
    parse_first_number(rollup.split_once(field).unwrap().1) / 1024.0
}

/// Returns text such as "0-1". `process` can be "self".
pub fn get_allowed_cores(process: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.split_once("Cpus_allowed_list:").unwrap().1.split_whitespace().next().unwrap().into()
}

pub fn get_cpu_seconds(process: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let stats = threads.map(|thread| fs::read_to_string(thread.path().join("schedstat")).unwrap());
    stats.map(|stat| parse_first_number(&stat) / 1e9).sum()
}

fn parse_first_number(text: &str) -> f64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

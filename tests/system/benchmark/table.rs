//! Collects samples, and prints their medians as a Markdown table.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;

pub static RELEASE_EXECUTABLE: LazyLock<PathBuf> =
    LazyLock::new(|| driver::build_executable("release"));

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Release,
    Debug,
    Python,
}

impl Column {
    /// For Python, this is always the window game.
    pub fn build_command(self, arguments: &[&str]) -> Command {
        let mut command = match self {
            Column::Release => Command::new(&*RELEASE_EXECUTABLE),
            Column::Debug => Command::new(&*driver::EXECUTABLE),
            Column::Python => Command::new("python3"),
        };
        command.args(if self == Column::Python {
            &["tests/system/benchmark/peer.py"]
        } else {
            arguments
        });
        command
    }
}

pub const ALL: [Column; 3] = [Column::Release, Column::Debug, Column::Python];
pub const RUST: [Column; 2] = [Column::Release, Column::Debug];

pub fn get_elapsed_ms(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

#[derive(Default)]
pub struct Table {
    rows: Vec<(String, [Vec<f64>; 3])>,
}

impl Table {
    pub fn add_sample(&mut self, row: &str, column: Column, sample: f64) {
        let index = self.rows.iter().position(|(name, _)| name == row).unwrap_or_else(|| {
            self.rows.push((row.to_string(), Default::default()));
            self.rows.len() - 1
        });
        self.rows[index].1[column as usize].push(sample);
    }

    pub fn print_markdown(self) {
        println!("| | release | `cargo run` | Python | Python / release |");
        println!("|---|--:|--:|--:|--:|");
        for (name, columns) in self.rows {
            let [release, debug, python] = columns.map(compute_median);
            let ratio = python.zip(release).map(|(python, release)| python / release);
            let format_figure = |figure: Option<f64>| match figure {
                Some(figure) if figure < 3.0 => format!("{figure:.2}"),
                Some(figure) => format!("{figure:.1}"),
                None => String::new(),
            };
            println!(
                "| {name} | {} |",
                [release, debug, python, ratio].map(format_figure).join(" | ")
            );
        }
    }
}

fn compute_median(mut samples: Vec<f64>) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied()
}

//! Decides which Python files are solutions, and which files each one imports or names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::runner::python::Interpreter;
use crate::runner::python::facts::SourceFacts;
use crate::submission::file_kinds::is_image;
use crate::submission::walker::StudentFile;

/// Indexes refer to `files`.
pub struct DependencyGraph<'a> {
    files: &'a [StudentFile],
    indexes: BTreeMap<&'a Path, usize>,
    python: &'a Interpreter,
    /// Parsed on first use.
    facts: BTreeMap<usize, SourceFacts>,
}

impl<'a> DependencyGraph<'a> {
    pub fn new(files: &'a [StudentFile], python: &'a Interpreter) -> DependencyGraph<'a> {
        // A file's own path takes precedence over another file's alias.
        let aliases = files
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some((file.alias.as_deref()?, index)));
        let paths =
            files.iter().enumerate().map(|(index, file)| (file.relative_path.as_path(), index));
        DependencyGraph {
            files,
            indexes: aliases.chain(paths).collect(),
            python,
            facts: BTreeMap::new(),
        }
    }

    pub fn get_facts(&mut self, index: usize) -> &SourceFacts {
        self.facts
            .entry(index)
            .or_insert_with(|| self.python.parser.read_facts(&self.files[index].entry.path))
    }

    /// Returns the `candidates` that no other one imports. An import from a test file does not
    /// count, and two files that import each other are both solutions.
    pub fn select_solutions(&mut self, candidates: &[usize]) -> Vec<usize> {
        if candidates.len() == 1 {
            return candidates.to_vec();
        }
        let imports: BTreeMap<usize, BTreeSet<usize>> =
            candidates.iter().map(|&index| (index, self.list_imported(index))).collect();
        let mut helpers: BTreeSet<usize> = BTreeSet::new();
        for (importer, imported) in &imports {
            if !self.files[*importer].entry.name.to_lowercase().contains("test") {
                helpers.extend(imported.iter().filter(|index| {
                    imports.get(index).is_none_or(|reverse| !reverse.contains(importer))
                }));
            }
        }
        candidates.iter().copied().filter(|index| !helpers.contains(index)).collect()
    }

    /// Returns the files that `solution` imports or names, directly or through its modules.
    pub fn list_dependencies(&mut self, solution: usize) -> BTreeSet<usize> {
        if self.files.len() == 1 {
            return BTreeSet::new();
        }
        let mut dependencies = self.list_imported(solution);
        let directory = self.get_directory(solution);
        for module in dependencies.clone().into_iter().chain([solution]) {
            for text in self.get_facts(module).strings.clone() {
                dependencies.extend(self.list_named(&directory, &text));
            }
        }
        dependencies
    }

    fn list_imported(&mut self, solution: usize) -> BTreeSet<usize> {
        let directory = self.get_directory(solution);
        let (mut imported, mut stack) = (BTreeSet::from([solution]), vec![solution]);
        while let Some(index) = stack.pop() {
            for module in self.get_facts(index).imports.clone() {
                if !self.python.installation.standard_modules.contains(&module) {
                    let package = self.list_below(&directory.join(&module));
                    let file = self.indexes.get(directory.join(module + ".py").as_path()).copied();
                    stack.extend(
                        package.into_iter().chain(file).filter(|&index| imported.insert(index)),
                    );
                }
            }
        }
        imported.remove(&solution);
        imported
    }

    /// Returns the data files that a string constant refers to: by path, by directory, or as the end
    /// of an image's name, as in `f"{player}.gif"`.
    fn list_named(&self, directory: &Path, text: &str) -> Vec<usize> {
        let components: Vec<&str> =
            text.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
        let mut named = Vec::new();
        for name in [components.first(), components.last()].into_iter().flatten() {
            let below = self.list_below(&directory.join(name));
            // A directory with code can be another student's, whose name is in a message.
            if !below.iter().any(|&index| self.files[index].entry.is_python()) {
                named.extend(below);
            }
        }
        if text.starts_with('.') && is_image(text) {
            let is_match = |file: &StudentFile| {
                file.relative_path.parent() == Some(directory) && file.entry.name.ends_with(text)
            };
            named.extend((0..self.files.len()).filter(|&index| is_match(&self.files[index])));
        }
        named
    }

    /// Returns the file at `path`, or the files in that directory.
    fn list_below(&self, path: &Path) -> Vec<usize> {
        let following = self.indexes.range::<&Path, _>(path..);
        following
            .take_while(|(other, _)| other.starts_with(path))
            .map(|(_, &index)| index)
            .collect()
    }

    fn get_directory(&self, index: usize) -> PathBuf {
        self.files[index].relative_path.parent().map(PathBuf::from).unwrap_or_default()
    }
}

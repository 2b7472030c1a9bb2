//! A seeded property test: in any download, each student is found once, and each file has one role.

use std::fs;
use std::path::Path;

use classroom::runner::python::Interpreter;
use classroom::runner::temporary_directory::TemporaryDirectory;
use classroom::submission::discovery::{LayoutHints, find_students};
use classroom::submission::formats::Format;
use engine::game::rng::{GameRng, create_rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::create_directory;
use crate::samples::build_zip;

const FORMATS: [Format; 6] = [
    Format::Canvas,
    Format::Moodle,
    Format::Blackboard,
    Format::Brightspace,
    Format::Gradescope,
    Format::Plain,
];
const FILES: [(&str, &str); 10] = [
    ("game.py", "import shapes, tools\nopen('names.txt')"),
    ("shapes.py", "import game"),
    ("tools.py", ""),
    ("2_final-1.PY", "def ("),
    ("names.txt", ""),
    ("essay.docx", ""),
    ("game.py~", ""),
    ("Zoë's.png", ""),
    ("broken.zip", "PK"),
    ("work.zip", ""),
];
const ZIP_ENTRIES: [&str; 4] =
    ["src/game.py", "__MACOSX/src/._game.py", "env/pyvenv.cfg", "env/bin/x.py"];

/// Returns the path of `file` in a download. `number` is unique for each file.
fn format_path(
    format: Format,
    student: usize,
    attempt: usize,
    number: usize,
    file: &str,
    is_flat: bool,
) -> String {
    // Names repeat, and have underscores and digits.
    let name = ["alder", "team_1", "de_la_cruz"][student % 3];
    match format {
        Format::Canvas => format!("{name}_{}_{}_{file}", 100 + student, 50_000 + number),
        Format::Moodle => format!(
            "{name}_{student}_assignsubmission_file{}{file}",
            if is_flat { "_" } else { "/" }
        ),
        Format::Blackboard => {
            format!("HW_5_{name}{student}_attempt_2027-01-0{attempt}-10-00-00_{file}")
        }
        Format::Brightspace => format!(
            "{student}-9 - {name} - Jan {attempt}, 2027 935 PM{}{file}",
            if is_flat { " - " } else { "/" }
        ),
        Format::Gradescope => format!("submission_{student}/{file}"),
        Format::Plain => format!("{name} {student}/{file}"),
    }
}

/// Returns each file's path, content and student.
fn generate_download(
    format: Format,
    student_count: usize,
    rng: &mut GameRng,
) -> Vec<(String, Vec<u8>, Option<usize>)> {
    let mut files = vec![(".DS_Store".to_string(), vec![], None)];
    let (is_flat, has_attempts) =
        (rng.random(), [Format::Blackboard, Format::Brightspace].contains(&format));
    for student in 0..student_count {
        for attempt in 1..=if has_attempts { rng.random_range(1..4) } else { 1 } {
            let count = rng.random_range(1..6);
            let mut choices = FILES;
            choices.shuffle(rng);
            for &(name, text) in &choices[..count] {
                let content = if name == "work.zip" {
                    build_zip(&ZIP_ENTRIES.map(|name| (name, vec![])))
                } else {
                    text.into()
                };
                files.push((
                    format_path(format, student, attempt, files.len(), name, is_flat),
                    content,
                    Some(student),
                ));
            }
        }
    }
    if format == Format::Gradescope {
        let format_entry = |student| {
            format!(
                "submission_{student}:\n  :submitters:\n  - :name: Alder\n    :sid: '{student}'\n"
            )
        };
        files.push((
            "submission_metadata.yml".into(),
            (0..student_count).map(format_entry).collect::<String>().into(),
            None,
        ));
    }
    files
}

#[test]
fn gives_every_file_one_role_and_one_student() {
    let python = Interpreter::new(None, &TemporaryDirectory::new()).unwrap();
    for seed in 0..120 {
        let mut rng = create_rng(Some(seed));
        let (format, student_count) = (FORMATS[seed as usize % 6], rng.random_range(2..7));
        let files = generate_download(format, student_count, &mut rng);
        let contents: Vec<_> =
            files.iter().map(|(path, content, _)| (path.as_str(), content.clone())).collect();
        let directory = create_directory(&contents);
        let mut download = directory.path().to_path_buf();
        if rng.random() {
            download.push("class.zip");
            fs::write(&download, build_zip(&contents)).unwrap();
        }
        let class =
            find_students(std::slice::from_ref(&download), Some(&LayoutHints::default()), &python)
                .unwrap();
        assert_eq!(
            (class.downloads[0].format, class.students.len()),
            (format, student_count),
            "seed {seed}"
        );

        let mut records: Vec<_> =
            class.other_files.iter().map(|file| (file.clone(), None)).collect();
        for (index, student) in class.students.iter().enumerate() {
            records.extend(student.list_files().into_iter().map(|file| (file, Some(index))));
        }
        let mut pairs = Vec::new();
        for (path, _, student) in &files {
            let inner_paths = if path.ends_with("work.zip") {
                ZIP_ENTRIES.map(|name| format!("{path}/{name}")).into()
            } else {
                vec![path.clone()]
            };
            for path in inner_paths {
                let owners: Vec<_> = records
                    .iter()
                    .filter(|(record, _)| download.join(&path).starts_with(Path::new(&record.path)))
                    .collect();
                assert_eq!(owners.len(), 1, "seed {seed}, {path}: {owners:?}");
                pairs.push((*student, owners[0].1));
            }
        }
        // Each generated student corresponds to one found student, and the reverse.
        for (a, b) in pairs.iter().flat_map(|a| pairs.iter().map(move |b| (a, b))) {
            assert_eq!(a.0 == b.0, a.1 == b.1, "seed {seed}");
        }
    }
}

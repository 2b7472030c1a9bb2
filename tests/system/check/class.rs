//! A class's download. The students are numbered, or named for what they show.

use std::fs;

use crate::samples::*;
use crate::{create_directory, parse_rows, read_tree, run_check};

#[test]
fn lists_every_canvas_student() {
    let own_zip = build_zip(&[
        ("hw/game.py", build_correct_solution()),
        ("hw/venv/pyvenv.cfg", vec![]),
        ("hw/venv/bin/activate_this.py", vec![]),
        ("__MACOSX/hw/._game.py", vec![0]),
    ]);
    let files = vec![
        ("again_1_901_game.py", build_correct_solution()),
        ("again_1_950_game-1.py", build_faulty_solution()),
        ("anon_a1B2c_910_game.py", build_faulty_solution()),
        ("LATE_anon_z9Y8x_911_game.py", build_importing_solution()),
        ("LATE_anon_z9Y8x_912_letters.py", build_helper_module()),
        ("bare_2_902_hw 5.2", build_correct_solution()),
        ("document_3_903_game.docx", b"PK".into()),
        ("helper_LATE_4_904_game.PY", build_importing_solution()),
        ("helper_LATE_4_905_letters-2.py", build_helper_module()),
        ("link_5_link.html", b"<a>".into()),
        ("same_6_906_game.py.txt", build_correct_solution()),
        ("same_7_907_game.pyw", build_faulty_solution()),
        ("zip_8_908_work.zip", own_zip),
        ("zipbroken_9_909_work.zip", b"PK".into()),
    ];
    assert_grades(
        files,
        &[
            ("again", ALL_PASS, "The best of 2 solutions counts: game.py."),
            ("anon (a1B2c)", FAILS_G, ""),
            ("anon (z9Y8x)", ALL_PASS, ""),
            ("bare", ALL_PASS, ""),
            ("document", UNSURE, "game.docx is a document"),
            ("helper", ALL_PASS, ""),
            ("link", UNSURE, "is a link"),
            ("same (6)", ALL_PASS, ""),
            ("same (7)", FAILS_G, ""),
            ("zip", ALL_PASS, ""),
            ("zipbroken", UNSURE, "work.zip cannot be read"),
        ],
    );
}

#[test]
fn lists_every_moodle_student() {
    let files = vec![
        ("hw/Flat Zoë_11_assignsubmission_file_game.py", build_importing_solution()),
        ("hw/Flat Zoë_11_assignsubmission_file_letters.py", build_helper_module()),
        ("hw/Picture Only_12_assignsubmission_file/screen.png", vec![1]),
        ("hw/Two Answers_13_assignsubmission_file_/draft.py", build_faulty_solution()),
        ("hw/Two Answers_13_assignsubmission_file_/final.py", build_correct_solution()),
        ("hw/Two Answers_13_assignsubmission_file_/.#final.py", vec![]),
        ("hw/Two Answers_13_assignsubmission_onlinetext_/onlinetext.html", vec![]),
    ];
    assert_grades(
        files,
        &[
            ("Flat Zoë", ALL_PASS, ""),
            ("Picture Only", UNSURE, "screen.png is a picture"),
            ("Two Answers", ALL_PASS, "The best of 2 solutions counts: final.py."),
        ],
    );
}

#[test]
fn lists_every_blackboard_student() {
    let files = vec![
        ("HW_5_receipt_attempt_2027-01-02-10-00-00.txt", b"Name: ...".into()),
        ("HW_5_twice_s_attempt_2027-01-02-10-00-00.txt", b"Name: ...".into()),
        ("HW_5_twice_s_attempt_2027-01-02-10-00-00_game.py", build_faulty_solution()),
        ("HW_5_twice_s_attempt_2027-01-03-09-00-00_game.py", build_importing_solution()),
        ("HW_5_twice_s_attempt_2027-01-03-09-00-00_letters.py", build_helper_module()),
    ];
    assert_grades(
        files,
        &[("receipt", UNSURE, "no file was submitted"), ("twice_s", ALL_PASS, "latest of 2")],
    );
}

#[test]
fn lists_every_plain_directory_and_file() {
    let files = vec![
        ("essay.docx", vec![1]),
        ("folder/src/game.py", build_importing_solution()),
        ("folder/src/letters.py", build_helper_module()),
        ("folder/src/__pycache__/letters.pyc", vec![0]),
        ("hw_5_2_one.py", [b"open('names.txt')\n", &build_importing_solution()[..]].concat()),
        ("hw_5_2_two.py", build_faulty_solution()),
        ("letters.py", build_helper_module()),
        ("names.txt", b"X O".into()),
        (".venv/x.py", vec![]),
        ("env/pyvenv.cfg", vec![]),
        ("env/bin/x.py", vec![]),
        ("only clutter/.DS_Store", vec![]),
        ("own environment/pyvenv.cfg", vec![]),
        ("own environment/bin/x.py", vec![]),
        ("own environment/game.py", build_faulty_solution()),
    ];
    assert_grades(
        files,
        &[
            ("essay", UNSURE, "a document"),
            ("folder", ALL_PASS, ""),
            ("hw_5_2_one", ALL_PASS, ""),
            ("hw_5_2_two", FAILS_G, ""),
            ("only clutter", UNSURE, "no file"),
            ("own environment", FAILS_G, ""),
        ],
    );
}

#[test]
fn detects_section_directories() {
    let sections = vec![
        ("monday/first/game.py", build_correct_solution()),
        ("monday/second/game.py", build_faulty_solution()),
        ("friday/third/game.py", build_faulty_solution()),
        ("friday/fourth/game.docx", vec![1]),
    ];
    assert_grades(
        sections,
        &[
            ("fourth", UNSURE, ""),
            ("third", FAILS_G, ""),
            ("first", ALL_PASS, ""),
            ("second", FAILS_G, ""),
        ],
    );
    let drafts = vec![
        ("first/old/game.py", build_faulty_solution()),
        ("first/new/game.py", build_correct_solution()),
        ("second/old/game.py", build_faulty_solution()),
        ("second/newer/game.py", build_faulty_solution()),
    ];
    assert_grades(drafts, &[("first", ALL_PASS, "best of 2"), ("second", FAILS_G, "best of 2")]);
}

#[test]
fn skips_symlinks_and_rejects_missing_paths() {
    let directory = create_directory(&[
        ("class/right.py", build_correct_solution()),
        ("secret.py", build_correct_solution()),
        ("empty/.keep", vec![]),
    ]);
    std::os::unix::fs::symlink("../secret.py", directory.path().join("class/link.py")).unwrap();
    let rows = parse_rows(&run_check(&directory, &["class", "--csv"]).stdout);
    assert!(rows[0][2].contains("link.py is a link") && rows[1][1] == ALL_PASS, "{rows:?}");
    for (path, reason) in
        [("none.py", "none.py cannot be read"), ("empty", "nothing to check in empty")]
    {
        let run = run_check(&directory, &[path]);
        assert!(run.status == Some(2) && run.stderr.contains(reason), "{run:?}");
    }
}

#[test]
fn confines_zip_extraction() {
    // The central directory declares six entries of 2 GB.
    let mut large = build_zip(&["a", "b", "c", "d", "e", "f"].map(|name| (name, vec![0; 10])));
    for index in 0..large.len() - 28 {
        if large[index..].starts_with(b"PK\x01\x02") {
            large[index + 27] = 0x7f;
        }
    }
    let run = run_check(create_directory(&[("class.zip", &large)]), &["class.zip"]);
    assert!(run.status == Some(2) && run.stderr.contains("10000 MB"), "{run:?}");
    let run = run_check(create_directory(&[("class/ann.zip", &large)]), &["class"]);
    assert!(run.status == Some(1) && run.stdout.contains("1000 MB"), "{run:?}");

    let nested =
        (0..3).fold(build_zip(&[("a.py", vec![])]), |inner, _| build_zip(&[("more.zip", inner)]));
    let directory = create_directory(&[("class.zip", nested), ("temp/.keep", vec![])]);
    assert!(run_check(&directory, &["class.zip"]).stdout.contains("only 3 deep"));

    let absolute = format!("{}/absolute.txt", directory.path().display());
    let zip = build_zip(&[
        ("../../../up.txt", vec![]),
        ("..\\..\\..\\back.txt", vec![]),
        (&absolute, vec![]),
    ]);
    fs::write(directory.path().join("class.zip"), zip).unwrap();
    let before = read_tree(&directory);
    let mut command = crate::build_check_command(directory.path(), &["class.zip", "--csv"]);
    let run = crate::run_to_end(command.env("TMPDIR", directory.path().join("temp")), "");
    assert!(parse_rows(&run.stdout).len() == 3 && read_tree(&directory) == before, "{run:?}");
}

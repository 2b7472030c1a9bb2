//! The console game, through the real program.

use std::io::{self, BufReader};
use std::process::Stdio;

use engine::game::rng;
use engine::game::terminal::Terminal;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::build_command;
use crate::support::process::{ProcessOutput, run_to_end};
use crate::support::samples::{TIE, WIN};

fn run_console(seed: u64, input: impl Into<Vec<u8>>) -> ProcessOutput {
    run_to_end(&mut build_command(&["console", "--seed", &seed.to_string()]), input)
}

fn to_success(stdout: String) -> ProcessOutput {
    ProcessOutput { status: Some(0), stdout, stderr: String::new() }
}

/// Runs the first sample, with the first `from` in its input replaced by `to`.
fn run_edited_sample(from: &str, to: impl AsRef<[u8]>) -> ProcessOutput {
    let input = WIN.extract_input();
    let (before, after) = input.split_once(from).unwrap();
    run_console(WIN.seed, [before.as_bytes(), to.as_ref(), after.as_bytes()].concat())
}

/// Returns the first sample's output, with `reason` and a repeat after the first `prompt`.
fn build_output_with_rejection(prompt: &str, reason: &str) -> ProcessOutput {
    to_success(WIN.extract_output().replacen(prompt, &format!("{prompt}{reason}\n{prompt}"), 1))
}

#[test]
fn reproduces_both_sample_runs() {
    for sample in [WIN, TIE] {
        assert_eq!(
            run_console(sample.seed, sample.extract_input()),
            to_success(sample.extract_output())
        );
    }
}

#[test]
fn ignores_whitespace_crlf_and_bom() {
    let input = WIN.extract_input();
    for variant in [
        input.replace('\n', " \t\n\t "),
        input.replace('\n', "\r\n"),
        format!("\u{feff}{input}"),
        input.replace("0\n5\n9\n", "\n0\n\n5\n\r\n \n9\n"),
        input.trim_end().to_string(),
    ] {
        assert_eq!(
            run_console(WIN.seed, variant.clone()),
            to_success(WIN.extract_output()),
            "{variant:?}"
        );
    }
}

#[test]
fn accepts_coin_call_in_any_case() {
    for heads in ["h", "H", "head", "Head", "heads", "HEADS"] {
        assert_eq!(run_edited_sample("0", heads), to_success(WIN.extract_output()));
    }
    for tails in ["1", "t", "T", "tail", "Tails", "TAILS"] {
        assert!(run_edited_sample("0", tails).stdout.contains("Head! Annie makes the first move"));
    }
}

#[test]
fn repeats_prompt_after_invalid_coin_call() {
    let prompt = "Enter 0 for heads, 1 for tails: ";
    for call in ["2", "he", "0 1", "é"] {
        let expected = build_output_with_rejection(prompt, "That is neither heads nor tails.");
        assert_eq!(run_edited_sample("0", format!("{call}\n0")), expected);
    }
}

#[test]
fn explains_invalid_move_and_repeats_prompt() {
    let not_a_number = "That is not a number. Enter one digit, from 1 to 9.";
    let out_of_range = "That number is not from 1 to 9.";
    let cases: [(&[u8], &str); 12] = [
        (b"five", not_a_number),
        ("é".as_bytes(), not_a_number),
        (b"1.5", not_a_number),
        (b"1 2", not_a_number),
        (b"\xff\xfe", not_a_number),
        (b"-", not_a_number),
        (b"0", out_of_range),
        (b"10", out_of_range),
        (b"-1", out_of_range),
        (b"257", out_of_range),
        (b"123456789012345678901234567890", out_of_range),
        (b"5", "Square 5 is taken."),
    ];
    for (invalid_move, reason) in cases {
        let expected = build_output_with_rejection("Annie next move: x = ", reason);
        assert_eq!(run_edited_sample("9", [invalid_move, b"\n9"].concat()), expected);
    }
}

#[test]
fn uses_default_names_for_empty_input() {
    let expected = WIN.extract_output().replace("Jason", "Player1").replace("Annie", "Player2");
    assert_eq!(run_edited_sample("Jason\nAnnie", "\u{feff}\n \t"), to_success(expected));
}

#[test]
fn prints_names_in_any_script() {
    let longest = "李".repeat(100);
    for name in ["李小龍", "Зоя", "محمد", "👩‍🚀", "{name} %s \\n", &longest] {
        assert_eq!(
            run_edited_sample("Jason", name),
            to_success(WIN.extract_output().replace("Jason", name))
        );
    }
}

#[test]
fn strips_control_characters_from_names() {
    let name = "\x1b[2JJa\x07\0\x08\u{9b}\u{202e}son\tLee";
    // Forcing color disables the filter that would remove an escape sequence from a pipe.
    let mut command = build_command(&["console", "--seed", &WIN.seed.to_string()]);
    let stdout =
        run_to_end(command.env("CLICOLOR_FORCE", "1"), WIN.extract_input().replace("Jason", name))
            .stdout;
    assert!(stdout.ends_with("\n[2JJason Lee wins!\nGame over!\n"), "{stdout:?}");
}

#[test]
fn rejects_overlong_name() {
    let expected =
        build_output_with_rejection("Player1's name: ", "A name can have 100 characters at most.");
    assert_eq!(run_edited_sample("Jason", "n".repeat(101) + "\nJason"), expected);
}

#[test]
fn reports_early_end_of_input() {
    let input = WIN.extract_input();
    for lines in 0..input.lines().count() {
        let run =
            run_console(WIN.seed, input.split_inclusive('\n').take(lines).collect::<String>());
        assert_eq!(run.status, Some(1));
        assert_eq!(run.stderr, "error: The input ended before the game did.\n");
    }
}

#[test]
fn reports_overlong_line() {
    assert_eq!(run_edited_sample("5", " ".repeat(9_999) + "5"), to_success(WIN.extract_output()));
    let run = run_edited_sample("5", " ".repeat(10_000) + "5");
    assert_eq!(run.status, Some(1));
    assert_eq!(run.stderr, "error: A line of input is longer than 10000 bytes.\n");
}

#[test]
fn stops_reading_infinite_line() {
    let reader = &mut BufReader::new(io::repeat(0));
    let error = Terminal::new(reader).read_input("").unwrap_err();
    assert!(error.to_string().contains("longer than"));
}

#[test]
fn exits_quietly_on_broken_pipe() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = build_command(&["console"]);
    let mut child = command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn();
    // Standard input stays open, so only the closed output can end the game.
    let _input = child.as_mut().unwrap().stdin.take();
    let output = child.unwrap().wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn plays_computer_as_player_2() {
    for (level, seed) in [("perfect", "1"), ("Perfect", "2"), ("perfect", "3")] {
        let play = || {
            let mut command = build_command(&["--seed", seed, "console", "--computer", level]);
            run_to_end(&mut command, "Ann\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")
        };
        let stdout = play().stdout;
        assert!(stdout.contains("Computer: 'x'") && !stdout.contains("Player2"), "{stdout}");
        assert!(stdout.ends_with("Computer wins!\nGame over!\n"), "{stdout}");
        assert_eq!(stdout, play().stdout);
    }
}

/// Returns the boards in `output`, as nine characters each.
fn parse_boards(output: &str) -> Vec<Vec<char>> {
    let rows = output.lines().filter(|line| line.starts_with(' ') && line.contains(" | "));
    let cells: Vec<char> = rows.flat_map(str::chars).filter(|c| !" |".contains(*c)).collect();
    cells.chunks(9).map(<[char]>::to_vec).collect()
}

#[test]
fn plays_only_legal_moves_for_random_input() {
    let mut finished = 0;
    for seed in 0..150 {
        let mut rng = rng::create_rng(Some(seed));
        let mut input = Vec::new();
        for _ in 0..rng.random_range(0..120) {
            match rng.random_range(0..5) {
                0 => input.extend((0..rng.random_range(0..6)).map(|_| rng.random::<u8>())),
                _ => input.push(*b"0123456789".choose(&mut rng).unwrap()),
            }
            input
                .extend([&b"\n"[..], b"\n", b"\r\n", b" \n", b""].choose(&mut rng).unwrap().iter());
        }
        let ProcessOutput { status, stdout: output, .. } = run_console(seed, input);
        let is_finished = output.ends_with("Game over!\n");
        assert_eq!(status, Some(if is_finished { 0 } else { 1 }), "seed {seed}");
        finished += u32::from(is_finished);

        let mut last_mark = ' ';
        for [before, after] in parse_boards(&output).array_windows() {
            let changes: Vec<_> = before.iter().zip(after).filter(|(a, b)| a != b).collect();
            let [(&old, &new)] = changes[..] else { panic!("seed {seed}: {output}") };
            assert!(old.is_ascii_digit() && "ox".contains(new) && new != last_mark, "{output}");
            last_mark = new;
        }
    }
    assert!(finished > 35, "only {finished} games came to an end");
}

#[test]
fn appends_marks_to_equal_names() {
    let stdout = run_edited_sample("Jason\nAnnie", "Sam\n Sam").stdout;
    assert!(
        stdout.contains("Head! Sam (o) makes") && stdout.ends_with("Sam (o) wins!\nGame over!\n"),
        "{stdout}"
    );
    assert!(run_edited_sample("Jason\nAnnie", "Sam\nsam").stdout.contains("\nSam wins!"));
}

#[test]
fn reports_utf_16_input() {
    let text = format!("\u{feff}{}", WIN.extract_input().replace('\n', "\r\n"));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let run = run_console(WIN.seed, text.encode_utf16().flat_map(order).collect::<Vec<_>>());
        assert_eq!(
            (run.status, run.stderr.as_str()),
            (Some(1), "error: The input is in UTF-16. Save it as UTF-8.\n")
        );
    }
}

#[test]
fn traces_calls_without_changing_other_output() {
    let stdout =
        run_to_end(&mut build_command(&["console", "--trace", "--seed", "0"]), WIN.extract_input())
            .stdout;
    let (mut calls, mut other_output) = (Vec::new(), String::new());
    for line in stdout.split_inclusive('\n') {
        let (before, call) = line.split_once("  [").unwrap_or((line, ""));
        calls.extend(call.strip_suffix("]\n"));
        other_output += before;
    }
    assert_eq!(other_output, WIN.extract_output());
    let board = "board = {1: None, 2: None, 3: None, 4: None, 5: Some(O), 6: None, 7: None, 8: None, 9: None}";
    assert_eq!(
        calls[..8],
        [
            "flip_coin() -> 0",
            &board.replace("Some(O)", "None"),
            "print_board()",
            "is_valid(5) -> true",
            "make_move(5, O)",
            board,
            "print_board()",
            "check_status() -> None"
        ]
    );
    assert_eq!(calls.last(), Some(&"check_status() -> Some(Player1Won)"));
    let taken = run_to_end(&mut build_command(&["--trace", "console"]), "\n\n0\n5\n5\n").stdout;
    assert!(taken.contains("[is_valid(5) -> false]\nSquare 5 is taken."), "{taken}");
}

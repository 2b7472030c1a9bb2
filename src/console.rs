//! The console assignment. The Python version is `python/console_game.py`. The five functions that
//! the assignment requires come first.

/// Prints the nine positions in three rows.
pub fn print_board(board: &Board) {
    println!();
    for first_position in [1, 4, 7] {
        let left = cell(board, first_position);
        let middle = cell(board, first_position + 1);
        let right = cell(board, first_position + 2);
        println!(" {left} | {middle} | {right}");
        if first_position != 7 {
            println!("---|---|---");
        }
    }
    println!();
}

/// Returns 0 for heads or 1 for tails.
pub fn flip_coin(rng: &mut GameRng) -> u8 {
    rng.random_range(0..=1)
}

/// The assignment calls this `move`, which is a keyword in Rust.
pub fn make_move(board: &mut Board, position: usize, player: Player) {
    board.insert(position, Some(player));
}

/// True if the position is from 1 to 9, and has no mark yet.
pub fn is_valid(board: &Board, position: usize) -> bool {
    board.contains_key(&position) && board[&position].is_none()
}

/// Returns how the game ended, or `None` if it has not ended.
pub fn check_status(board: &Board) -> Option<Ending> {
    for [a, b, c] in [
        [1, 2, 3], // The rows
        [4, 5, 6],
        [7, 8, 9],
        [1, 4, 7], // The columns
        [2, 5, 8],
        [3, 6, 9],
        [1, 5, 9], // The diagonals
        [3, 5, 7],
    ] {
        let line = [board[&a], board[&b], board[&c]];
        if line == [Some(PLAYER_1); 3] {
            return Some(Ending::Player1Won);
        }
        if line == [Some(PLAYER_2); 3] {
            return Some(Ending::Player2Won);
        }
    }
    let mut is_full = true;
    for position in 1..=9 {
        if board[&position].is_none() {
            is_full = false;
        }
    }
    if is_full { Some(Ending::Tie) } else { None }
}

// ------------------------------------------------------------------------------------------------
// What the five functions are given, and the game that calls them.

use std::collections::BTreeMap;
use std::io;

// This `println!` removes the colors in a pipe, and when NO_COLOR is set.
use anstream::println;
use anstyle::AnsiColor;
use rand::RngExt;

use crate::game::computer::Computer;
use crate::game::parse;
use crate::game::rng::GameRng;
use crate::game::rules::Player;
use crate::game::terminal::Terminal;

/// The assignment's dictionary, from each position to its mark. A free position has `None`.
pub type Board = BTreeMap<usize, Option<Player>>;

pub const PLAYER_1: Player = Player::O;
pub const PLAYER_2: Player = Player::X;

/// How a game ended, with the numbers that the assignment gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Tie = 0,
    Player1Won = 1,
    Player2Won = 2,
}

pub fn new_board() -> Board {
    let mut board = Board::new();
    for position in 1..=9 {
        board.insert(position, None);
    }
    board
}

/// Returns the text to print for `position`: its mark, or its number if it is free.
pub fn cell(board: &Board, position: usize) -> String {
    match board[&position] {
        Some(player) => format_mark(player),
        None => position.to_string(),
    }
}

/// Plays one game. If there is a `computer`, it is player 2.
///
/// `terminal.record_call` records each call of the five functions, for `--trace` and `check`.
pub fn play_game(
    terminal: &mut Terminal,
    rng: &mut GameRng,
    computer: Option<Computer>,
) -> io::Result<()> {
    terminal.print_line("***************\n* TIC TAC TOE *\n***************")?;
    let name1 = ask_name(terminal, "Player1")?;
    let name2 = match computer {
        Some(_) => "Computer".to_string(),
        None => ask_name(terminal, "Player2")?,
    };
    let get_name = |player: Player| if player == PLAYER_1 { &name1 } else { &name2 };
    let get_unique_name = |player: Player| {
        parse::disambiguate_name(get_name(player), get_name(player.other()), &format_mark(player))
    };

    terminal.print_line(&format!("\n{name1}, choose Head or Tail"))?;
    let coin_call = ask_coin_call(terminal)?;
    let coin = terminal.record_call("flip_coin", "", || flip_coin(rng));
    let mut player = if coin == coin_call { PLAYER_1 } else { PLAYER_2 };
    let coin_face = if coin == 0 { "Head" } else { "Tail" };
    terminal
        .print_line(&format!("{coin_face}! {} makes the first move", get_unique_name(player)))?;

    terminal.print_line("\n*** GAME STARTS ***")?;
    terminal.print_line(&format!("{name1}: '{}'", format_mark(PLAYER_1)))?;
    terminal.print_line(&format!("{name2}: '{}'", format_mark(PLAYER_2)))?;
    let mut board = new_board();
    terminal.record_board(&board);
    terminal.record_call("print_board", "", || print_board(&board));

    let ending = loop {
        let prompt = format!("{} next move: {} = ", get_name(player), format_mark(player));
        let position = if let Some(computer) = computer
            && player == PLAYER_2
            && let Some(position) = computer.choose_square(&to_array(&board), player, rng)
        {
            terminal.print_line(&format!("{prompt}{position}"))?;
            position
        } else {
            ask_move(terminal, &prompt, &board)?
        };
        let arguments = format!("{position}, {player}");
        terminal.record_call("make_move", &arguments, || make_move(&mut board, position, player));
        terminal.record_board(&board);
        terminal.record_call("print_board", "", || print_board(&board));
        match terminal.record_call("check_status", "", || check_status(&board)) {
            Some(ending) => break ending,
            None => player = player.other(),
        }
    };

    match ending {
        Ending::Player1Won => {
            terminal.print_line(&format!("{} wins!", get_unique_name(PLAYER_1)))?
        }
        Ending::Player2Won => {
            terminal.print_line(&format!("{} wins!", get_unique_name(PLAYER_2)))?
        }
        Ending::Tie => terminal.print_line("Tie")?,
    }
    terminal.print_line("Game over!")
}

fn ask_name(terminal: &mut Terminal, player: &str) -> io::Result<String> {
    loop {
        match parse::parse_name(&terminal.read_input(&format!("{player}'s name: "))?) {
            Ok(name) if name.is_empty() => return Ok(player.to_string()),
            Ok(name) => return Ok(name),
            Err(error) => terminal.print_line(&error.to_string())?,
        }
    }
}

fn ask_coin_call(terminal: &mut Terminal) -> io::Result<u8> {
    loop {
        match parse::parse_coin_call(
            &terminal.read_nonempty_input("Enter 0 for heads, 1 for tails: ")?,
        ) {
            Ok(coin_call) => return Ok(coin_call),
            Err(error) => terminal.print_line(&error.to_string())?,
        }
    }
}

/// The extra credit: say why a move is invalid, and ask the same player again.
fn ask_move(terminal: &mut Terminal, prompt: &str, board: &Board) -> io::Result<usize> {
    loop {
        let input_line = terminal.read_nonempty_input(prompt)?;
        if let Ok(position) = input_line.parse()
            && terminal
                .record_call("is_valid", &format!("{position}"), || is_valid(board, position))
        {
            return Ok(position);
        }
        match parse::parse_square(&input_line) {
            Ok(position) => terminal.print_line(&format!("Square {position} is taken."))?,
            Err(error) => terminal.print_line(&error.to_string())?,
        }
    }
}

/// Converts the dictionary to the array that `Computer` takes.
fn to_array(board: &Board) -> [Option<Player>; 9] {
    [1, 2, 3, 4, 5, 6, 7, 8, 9].map(|position| board[&position])
}

/// Returns a red x or a green o. `println!` removes the color where it is not supported.
fn format_mark(player: Player) -> String {
    let (letter, style) = match player {
        Player::X => ('x', AnsiColor::Red.on_default()),
        Player::O => ('o', AnsiColor::Green.on_default()),
    };
    format!("{style}{letter}{style:#}")
}

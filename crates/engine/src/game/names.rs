//! The players' names in the window game. The field comments are the `--help` text.

use crate::draw::t::Turtle;
use crate::game::parse;
use crate::game::rules::Player;

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// The name of player X
    #[arg(long, value_name = "NAME", value_parser = parse::parse_name)]
    pub x_name: Option<String>,

    /// The name of player O
    #[arg(long, value_name = "NAME", value_parser = parse::parse_name)]
    pub o_name: Option<String>,
}

impl Names {
    /// Returns "Ann", or "X" if there is no name.
    pub fn get_display_name(&self, player: Player) -> String {
        parse::disambiguate_name(
            &self.get_name(player),
            &self.get_name(player.other()),
            &player.to_string(),
        )
    }

    /// With the `suffix` "'s turn", returns "Ann's turn (X)", or "X's turn" if there is no name.
    pub fn format_with_mark(&self, player: Player, suffix: &str) -> String {
        let name = self.get_name(player);
        if name == player.to_string() {
            format!("{name}{suffix}")
        } else {
            format!("{name}{suffix} ({player})")
        }
    }

    fn get_name(&self, player: Player) -> String {
        let name = if player == Player::X { &self.x_name } else { &self.o_name };
        match name {
            Some(name) if !name.is_empty() => name.clone(),
            _ => player.to_string(),
        }
    }
}

impl Turtle {
    /// "X" or "O", unless `--x-name` or `--o-name` gave a name.
    pub fn name_of(&self, player: Player) -> String {
        self.names[player as usize].clone()
    }
}

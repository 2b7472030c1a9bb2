//! Splits source code into tokens for syntax colors.

use std::fmt;

use engine::draw::color::{BLACK, Color};
use engine::draw::text::sanitize_text;
use regex_lite::Regex;
use textwrap::core::display_width;

const TAB_WIDTH: usize = 4;

// Each pattern has four groups: a comment, a string, a number and a keyword. The last alternative
// consumes a whole name, so that no group matches inside one.
const PYTHON_TOKENS: &str = concat!(
    r#"(#[^\n]*)|((?i:[rbf]{0,2})(?:"""(?s:.)*?"""|'{3}(?s:.)*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'))"#,
    r"|(\d[\w.]*)|(and|as|assert|break|case|class|continue|def|del|elif|else|except|finally|for",
    r"|from|global|if|import|in|is|lambda|match|nonlocal|not|or|pass|raise|return|try|while|with",
    r"|yield|None|True|False)\b|\w+",
);
const RUST_TOKENS: &str = concat!(
    r#"(//[^\n]*|/\*(?s:.)*?\*/)|("(?s:\\.|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\\n])')|(\d\w*(?:\.\d\w*)?)"#,
    r"|(as|break|const|continue|crate|else|enum|false|fn|for|if|impl|in|let|loop|match|mod|move",
    r"|mut|pub|ref|return|self|static|struct|trait|true|type|use|where|while)\b|\w+",
);

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    Rust,
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Language::Python => "Python",
            Language::Rust => "Rust",
        })
    }
}

/// The colors of the four groups. Each has a contrast of at least 4.5 on every highlight.
const GROUP_COLORS: [Color; 4] =
    [Color([90, 90, 90]), Color([140, 64, 0]), Color([0, 100, 110]), Color([120, 20, 160])];

/// Sanitized text without tabs, and its color.
pub type Token = (String, Color);

pub struct SourceCode {
    pub language: Language,
    /// Line 1 is at index 0.
    pub lines: Vec<Vec<Token>>,
}

impl SourceCode {
    pub fn new(text: &str, language: Language) -> SourceCode {
        let pattern = if language == Language::Python { PYTHON_TOKENS } else { RUST_TOKENS };
        let pattern = Regex::new(pattern).expect("the patterns are valid");
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut code = SourceCode { language, lines: vec![Vec::new()] };
        let (mut offset, mut column) = (0, 0);
        for captures in pattern.captures_iter(&text) {
            let mut groups = captures.iter().skip(1).zip(GROUP_COLORS);
            if let Some((token, color)) = groups.find_map(|(group, color)| Some((group?, color))) {
                code.append_text(&text[offset..token.start()], BLACK, &mut column);
                code.append_text(token.as_str(), color, &mut column);
                offset = token.end();
            }
        }
        code.append_text(text[offset..].trim_end(), BLACK, &mut column);
        code
    }

    /// `column` is the display width of the last line.
    fn append_text(&mut self, text: &str, color: Color, column: &mut usize) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.lines.push(Vec::new());
                *column = 0;
            }
            let mut expanded = String::new();
            for (index, part) in line.split('\t').map(sanitize_text).enumerate() {
                let padding = if index > 0 { TAB_WIDTH - *column % TAB_WIDTH } else { 0 };
                expanded += &(" ".repeat(padding) + &part);
                *column += padding + display_width(&part);
            }
            if let Some(tokens) = self.lines.last_mut()
                && !expanded.is_empty()
            {
                tokens.push((expanded, color));
            }
        }
    }

    /// Returns the line of the last definition of the function `name` at or before `last_line`.
    pub fn find_definition(&self, name: &str, last_line: u32) -> Option<u32> {
        let is_definition = |[(keyword, _), (rest, _)]: &[Token; 2]| {
            let rest = rest.trim_start().strip_prefix(name);
            ["def", "fn"].contains(&keyword.as_str())
                && rest.is_some_and(|rest| rest.starts_with(['(', '<', ' ']))
        };
        let lines = &self.lines[..self.lines.len().min(last_line as usize)];
        let index = lines.iter().rposition(|tokens| tokens.array_windows().any(is_definition))?;
        Some(index as u32 + 1)
    }
}

//! A recorded call of one of the assignment's functions.

use std::fmt;

/// One call, formatted in the syntax of the language that made it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub name: String,
    pub arguments: String,
    /// None if the function returns nothing, or did not return.
    pub result: Option<String>,
    /// The line that made the call.
    pub line: u32,
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}({})", self.name, self.arguments)?;
        match &self.result {
            Some(result) => write!(formatter, " -> {result}"),
            None => Ok(()),
        }
    }
}

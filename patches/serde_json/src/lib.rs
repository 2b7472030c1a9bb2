//! The part of `serde_json` that the turtle crate uses, with one difference: `to_writer`.

use std::io::Write;

pub use serde_json_lenient::{Error, error, from_str};

/// Writes the whole message at once. Turtle's pipe has no buffer, so the usual `to_writer` makes
/// a system call for every quote, comma and number.
pub fn to_writer(mut writer: impl Write, message: &impl serde::Serialize) -> Result<(), Error> {
    let json = serde_json_lenient::to_vec(message)?;
    writer.write_all(&json).map_err(Error::io)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Writes(Vec<Vec<u8>>);

    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.push(bytes.to_vec());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn writes_message_in_one_call() {
        let mut writes = Writes(Vec::new());
        to_writer(&mut writes, &("pen", [1.5, 2.0])).unwrap();
        assert_eq!(writes.0, [br#"["pen",[1.5,2.0]]"#]);
    }

    #[test]
    fn reports_failed_write_as_io_error() {
        let full: &mut [u8] = &mut [];
        let failure = to_writer(full, &"pen").unwrap_err();
        assert_eq!(failure.classify(), error::Category::Io);
    }
}

//! The assignment's two sample runs. In their files, what the players type is between « and ».

pub struct Sample {
    /// A seed that gives the sample's coin result.
    pub seed: u64,
    pub text: &'static str,
}

pub const WIN: Sample = Sample { seed: 0, text: include_str!("../samples/win.txt") };
pub const TIE: Sample = Sample { seed: 1, text: include_str!("../samples/tie.txt") };

impl Sample {
    /// Returns the input lines.
    pub fn extract_input(&self) -> String {
        self.text.split(['«', '»']).skip(1).step_by(2).map(|line| format!("{line}\n")).collect()
    }

    /// Returns what the program prints, without the terminal's echo of the input.
    pub fn extract_output(&self) -> String {
        self.text.replace("»\n", "»").split(['«', '»']).step_by(2).collect()
    }
}

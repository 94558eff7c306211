//! How a target's assembler differs from the others that read GNU syntax for ELF.

use crate::support::memory::Align;

#[derive(Clone, Debug)]
pub struct Assembler {
    /// The directives that follow `.file`.
    pub file_start: String,
    /// Starts a comment that runs to the end of the line.
    pub comment: &'static str,
    /// What the mnemonics of the description may start with, and this assembler does without.
    pub omitted_prefix: Option<&'static str>,
    /// The lines that make the assembler take code just as it is written, and those that undo that. They go round each
    /// function, and the other way round an `asm`.
    pub verbatim_code: Option<[&'static str; 2]>,
    /// The directives for integers of 1, 2, 4 and 8 bytes.
    pub integers: [&'static str; 4],
    pub function_align: Align,
    /// Variables of up to this many bytes go in `.sdata` and its kin.
    pub small_data_limit: u64,
    /// Strings and arrays get at least this alignment, so that they can be read a word at a time.
    pub array_align: Align,
    /// An upper bound on the bytes that one statement of an `asm` takes.
    pub longest_statement: u32,
    /// Whether the system expects `.cfi` directives even without `-g`.
    pub is_hosted: bool,
}

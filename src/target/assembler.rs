//! How a target's assembler differs from the others that read GNU syntax for ELF.

use crate::gimple::{Module, Symbol};
use crate::pipeline::PassContext;
use crate::rtl::Function;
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

/// For an assembler that has none of those directives. Final prints labels and instructions, and leaves the rest to this.
pub trait Dialect {
    /// What the label of a block starts with.
    fn label_prefix(&self) -> &'static str;

    fn write_function(&self, cx: &PassContext, func: &Function, body: &[u8]) -> Vec<u8>;

    /// `functions` is what `write_function` gave.
    fn write_unit(&self, module: &Module, functions: &[(Symbol, Vec<u8>)]) -> Vec<u8>;
}

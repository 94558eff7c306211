//! The C library's functions that touch memory only through their arguments.

use crate::gimple::{Function, FunctionFlags, Module, Stmt};

/// Each field has a bit for each argument.
pub struct LibraryCall {
    pub reads: u64,
    pub writes: u64,
    /// The arguments that it neither keeps nor returns.
    pub contains: u64,
}

#[inline]
pub fn library_call(module: &Module, func: &Function, stmt: Stmt) -> Option<LibraryCall> {
    let callee =
        Some(&module.symbols[func.callee(stmt)?]).filter(|it| it.has(FunctionFlags::STANDARD) && !it.is_defined)?;
    let (reads, writes, contains) = match &*callee.name {
        "memcpy" | "memmove" | "strcpy" | "strncpy" => (0b10, 0b01, 0b10),
        "strcat" | "strncat" => (0b11, 0b01, 0b10),
        "memset" => (0, 0b01, 0),
        "memcmp" | "strcmp" | "strncmp" | "strspn" | "strcspn" => (0b11, 0, 0b11),
        "strlen" | "strnlen" => (0b01, 0, 0b01),
        "memchr" | "strchr" | "strrchr" => (0b01, 0, 0),
        "strstr" | "strpbrk" => (0b11, 0, 0b10),
        _ => return None,
    };
    let passes_pointers = |chosen: u64| {
        (0..2).all(|index| {
            chosen >> index & 1 == 0 || func[stmt].args.get(index + 1).is_some_and(|&arg| func.ty(arg).is_pointer)
        })
    };
    passes_pointers(reads | writes).then_some(LibraryCall { reads, writes, contains })
}

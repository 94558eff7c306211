//! GCC's flags that change what a program means or what is produced, and that rgcc does not implement.

/// A name that ends in `*` stands for every flag that starts with it. The `-fno-` forms are accepted.
static REFUSED: &str = "
    -fcf-protection* -fcx-fortran-rules -fdebug-cpp -fdirectives-only -fexec-charset=*
    -fcall-saved-* -fcall-used-* -fexceptions -fgimple -fgnu-tm -fharden-* -fhardened -finput-charset=*
    -finstrument-functions-* -fleading-underscore -fms-extensions -fnon-call-exceptions -fopenacc -fopenmp
    -fpack-struct* -fpatchable-function-entry=* -fpcc-struct-return -fplan9-extensions -fplugin* -fprofile-arcs
    -fprofile-generate* -fsanitize* -fshort-wchar -fsingle-precision-constant -fsplit-stack -fsso-struct=*
    -fstack-check* -fstack-clash-protection -ftest-coverage
    -ftrivial-auto-var-init=* -funsigned-bitfields -fwide-exec-charset=* -fzero-call-used-regs=*
    --coverage -p -pg -static-pie -traditional -traditional-cpp -CC -A*";

pub fn is_refused(flag: &str) -> bool {
    is_listed(REFUSED, flag)
}

/// Whether `flag` is among the words of `list`.
pub fn is_listed(list: &str, flag: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word.strip_suffix('*').map_or(word == flag, |stem| flag.starts_with(stem)))
}

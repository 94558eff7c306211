//! GCC's flags that are accepted without effect: they tune its optimizer or its reports, or ask for what rgcc
//! does anyway. Programs mean the same without them.

use super::refused::{is_listed, is_refused};

/// A name that ends in `*` stands for every flag that starts with it.
static IGNORED: &str = "
    -faggressive-loop-optimizations -falign-* -fallow-store-data-races -fauto-inc-dec
    -fbit-tests -fcaller-saves -fcode-hoisting -fcombine-stack-adjustments -fcompare-elim
    -fconserve-stack -fcse-* -fdefer-pop -fdevirtualize* -fdiagnostics-escape-format=* -fdiagnostics-urls=*
    -fdiagnostics-show-line-numbers -fdiagnostics-path-format=* -fdse -fdwarf2-cfi-asm -fexcess-precision=*
    -fexec-charset=UTF-8 -fexec-charset=utf-8 -fextended-identifiers -ffat-lto-objects -ffinite-loops -ffloat-store
    -ffold-mem-offsets -ffunction-cse -fgcse* -fgraphite* -fguess-branch-probability -fhoist-adjacent-loads
    -fident -fif-conversion2 -findirect-inlining -finline-atomics -finline-limit=* -finline-stringops*
    -finput-charset=UTF-8 -finput-charset=utf-8 -fipa-* -fira-* -fisolate-erroneous-paths-* -flifetime-dse*
    -flive-range-shrinkage -floop-* -flra-remat -flto* -fmerge-all-constants -fmessage-length=* -fmodulo-sched*
    -fmove-loop-stores -foptimize-strlen -fpartial-inlining -fpeephole -fpredictive-commoning -fprefetch-loop-arrays
    -fprintf-return-value -frandom-seed* -frename-registers -freorder-* -frerun-cse-after-loop -fsched-* -fsched2-*
    -fschedule-fusion -fsel-sched-* -fselective-scheduling* -fsigned-bitfields
    -fsplit-ivs-in-unroller -fsplit-loops -fsplit-paths -fsplit-wide-types* -fssa-backprop -fstack-reuse=*
    -fstdarg-opt -fstrict-flex-arrays* -fstrict-volatile-bitfields -ftoplevel-reorder -ftracer
    -ftrack-macro-expansion -ftree-* -funit-at-a-time -funroll-all-loops -funwind-tables -fuse-linker-plugin
    -fvar-tracking* -fvariable-expansion-in-unroller -fvect-cost-model -fverbose-asm -fversion-loops-for-strides
    -fdiagnostics-show-location=* -frecord-gcc-switches -fdiagnostics-show-option -fshow-column -fweb -fwhole-program -fworking-directory -fzero-call-used-regs=skip
    -fcf-protection=none -ftrivial-auto-var-init=uninitialized
    -no-canonical-prefixes -no-integrated-cpp -pass-exit-codes -pipe -shared-libgcc -static-libgcc";

pub fn is_ignored(flag: &str) -> bool {
    match flag.strip_prefix("-fno-") {
        // Without sign, plain bit-fields would be unsigned.
        Some("signed-bitfields") => false,
        Some(name) => [format!("-f{name}"), format!("-f{name}=")].iter().any(|on| is_ignored(on) || is_refused(on)),
        None => is_listed(IGNORED, flag),
    }
}

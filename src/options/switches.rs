//! The `-fNAME` and `-fno-NAME` switches. A line gives the field, its name, when it is on by default, and its help.

use super::table::Group;
use super::{Dialect, OptimizationLevel, Options, Standard};

/// When a switch that the command line does not name is on.
#[derive(Clone, Copy)]
enum Default {
    Off,
    On,
    /// `-Og` and up.
    Og,
    /// `-O1` and up, but not `-Og`.
    O1,
    /// `-O2`, `-O3`, `-Os` and `-Oz`.
    O2,
    /// `-O2` and `-O3`.
    Speed,
    O3,
    GnuDialect,
    BeforeC99,
}

impl Default {
    fn holds(self, options: &Options) -> bool {
        let level = options.level;
        match self {
            Self::Off => false,
            Self::On => true,
            Self::Og => level.number() >= 1,
            Self::O1 => level.number() >= 1 && level != OptimizationLevel::Og,
            Self::O2 => level.number() >= 2,
            Self::Speed => level.number() >= 2 && !options.optimize_size(),
            Self::O3 => level.number() >= 3,
            Self::GnuDialect => options.dialect == Dialect::Gnu,
            Self::BeforeC99 => options.standard < Standard::C99,
        }
    }
}

pub struct Switch {
    pub name: &'static str,
    pub group: Group,
    pub help: &'static str,
    pub get: fn(&Flags) -> bool,
    pub set: fn(&mut Flags, bool),
}

macro_rules! switches {
    ($($group:ident { $($field:ident $name:literal $default:ident $help:literal;)* })*) => {
        /// The value of every `-f` switch.
        #[derive(Clone, Debug)]
        pub struct Flags {
            $($(#[doc = $help] pub $field: bool,)*)*
        }

        impl Flags {
            /// The defaults for the level and dialect in `options`.
            pub(super) fn defaults_for(options: &Options) -> Self {
                Self { $($($field: Default::$default.holds(options),)*)* }
            }
        }

        impl std::default::Default for Flags {
            fn default() -> Self {
                Self { $($($field: matches!(Default::$default, Default::On | Default::GnuDialect),)*)* }
            }
        }

        pub static SWITCHES: &[Switch] = &[
            $($(Switch { name: $name, group: Group::$group, help: $help, get: |flags| flags.$field, set: |flags, on| flags.$field = on },)*)*
        ];
    };
}

switches! {
    Language {
        asm "asm" GnuDialect "Treat asm and typeof as keywords";
        builtin "builtin" On "Give the C library's functions their standard meaning";
        dollars_in_identifiers "dollars-in-identifiers" On "Allow $ in identifiers";
        freestanding "freestanding" Off "Assume no C library";
        gnu89_inline "gnu89-inline" BeforeC99 "Give inline its traditional GNU meaning";
        permissive "permissive" Off "Turn errors about obsolete C into warnings";
        preprocessed "preprocessed" Off "Treat the input as already preprocessed";
        short_enums "short-enums" Off "Give each enum the smallest type that fits";
    }
    CodeGeneration {
        asynchronous_unwind_tables "asynchronous-unwind-tables" On "Describe stack frames to unwinders, on a hosted system";
        common "common" Off "Put uninitialized globals in common blocks";
        data_sections "data-sections" Off "Give each variable its own section";
        function_sections "function-sections" Off "Give each function its own section";
        jump_tables "jump-tables" On "Use tables for switch statements";
        md_emulate "md-emulate" Off "Replace the instructions of overlays by built-in ones that do the same";
        md_count "md-count" Off "Like -fmd-emulate, and print at exit how often each instruction ran";
        omit_frame_pointer "omit-frame-pointer" Og "Keep a frame pointer only where it is needed";
        plt "plt" On "Call external functions through the PLT";
        semantic_interposition "semantic-interposition" On "Let other modules replace a shared library's symbols";
        strict_aliasing "strict-aliasing" O2 "Assume that objects are accessed through compatible types";
        stack_protector "stack-protector" Off "Guard the return address of functions that have buffers";
        stack_protector_strong "stack-protector-strong" Off "Guard functions that have any object whose address is used";
        stack_protector_all "stack-protector-all" Off "Guard every function";
        stack_protector_explicit "stack-protector-explicit" Off "Guard only functions with the attribute stack_protect";
        stack_usage "stack-usage" Off "Write the size of each function's frame to a .su file";
        trapv "trapv" Off "Trap when signed addition, subtraction or multiplication overflows";
        instrument_functions "instrument-functions" Off "Call profiling hooks on entering and leaving each function";
        wrapv "wrapv" Off "Make signed overflow wrap";
        delete_null_pointer_checks "delete-null-pointer-checks" On "Assume that no object is at address zero";
        zero_initialized_in_bss "zero-initialized-in-bss" On "Put variables initialized to zero in .bss";
        associative_math "associative-math" Off "Allow floating-point operations to be regrouped";
        cx_limited_range "cx-limited-range" Off "Multiply and divide complex numbers by the schoolbook formulas";
        finite_math_only "finite-math-only" Off "Assume no NaNs or infinities";
        math_errno "math-errno" On "Let math functions set errno";
        reciprocal_math "reciprocal-math" Off "Allow division to become multiplication by the reciprocal";
        rounding_math "rounding-math" Off "Do not assume the default rounding mode";
        signaling_nans "signaling-nans" Off "Assume that signaling NaNs occur";
        signed_zeros "signed-zeros" On "Keep the sign of floating-point zero";
        trapping_math "trapping-math" On "Keep floating-point exceptions";
        unsafe_math_optimizations "unsafe-math-optimizations" Off "Allow transformations that break IEEE 754";
    }
    Optimization {
        inline "inline" Og "Inline functions, beyond those marked always_inline";
        early_inlining "early-inlining" Og "Inline tiny functions before the first optimizations";
        inline_functions "inline-functions" O2 "Inline functions that are not declared inline, where it pays";
        inline_functions_called_once "inline-functions-called-once" O1 "Inline static functions that have one caller";
        inline_small_functions "inline-small-functions" O2 "Inline functions that are about as small as a call";
        ipa_cp "ipa-cp" O2 "Propagate constant arguments into functions";
        ipa_cp_clone "ipa-cp-clone" O3 "Copy functions to give them constant arguments";
        ipa_modref "ipa-modref" O1 "Find which memory each function reads and writes";
        ipa_pure_const "ipa-pure-const" Og "Find pure, const and noreturn functions";
        ipa_reference "ipa-reference" Og "Find static variables that are never written or addressed";
        ipa_sra "ipa-sra" O2 "Remove unused parameters and results";
        ipa_ra "ipa-ra" O2 "Keep values in registers that a known callee leaves alone";
        keep_inline_functions "keep-inline-functions" Off "Emit static inline functions even when unused";
        tree_bit_ccp "tree-bit-ccp" O1 "Propagate known bits";
        tree_ch "tree-ch" O1 "Copy loop headers, so that loops test at the bottom";
        tree_dce "tree-dce" Og "Remove dead statements";
        tree_dse "tree-dse" O1 "Remove dead stores";
        tree_forwprop "tree-forwprop" Og "Simplify statements using their operands' definitions";
        tree_fre "tree-fre" Og "Remove fully redundant computations and loads";
        tree_pre "tree-pre" O2 "Remove partially redundant computations and loads";
        tree_reassoc "tree-reassoc" O1 "Regroup associative operations";
        tree_sink "tree-sink" O1 "Move statements toward their uses";
        tree_sra "tree-sra" O1 "Split aggregates into scalars";
        tree_vrp "tree-vrp" O2 "Propagate value ranges";
        tree_switch_conversion "tree-switch-conversion" O2 "Turn switches that select constants into look-ups";
        tree_loop_optimize "tree-loop-optimize" O1 "Optimize loops";
        tree_loop_im "tree-loop-im" O1 "Move invariant statements out of loops";
        tree_scev_cprop "tree-scev-cprop" O1 "Compute the final values of induction variables";
        tree_loop_distribute_patterns "tree-loop-distribute-patterns" O2 "Turn loops that fill or copy memory into block operations";
        tree_loop_vectorize "tree-loop-vectorize" Speed "Vectorize loops";
        ivopts "ivopts" O1 "Choose induction variables that suit the target";
        peel_loops "peel-loops" O3 "Unroll short loops completely even where the code grows";
        unroll_loops "unroll-loops" O3 "Unroll loops";
        unswitch_loops "unswitch-loops" O3 "Move invariant conditions out of loops";
        ssa_phiopt "ssa-phiopt" O1 "Turn simple branches into operations";
        store_merging "store-merging" O2 "Merge narrow stores";
        thread_jumps "thread-jumps" O1 "Skip conditions whose outcome a path decides";
        optimize_sibling_calls "optimize-sibling-calls" O2 "Turn tail calls into jumps";
        expensive_optimizations "expensive-optimizations" O2 "Run minor optimizations that take more time";
        forward_propagate "forward-propagate" Og "Propagate RTL definitions into their uses";
        dce "dce" Og "Remove dead instructions";
        if_conversion "if-conversion" O1 "Replace branches by conditional instructions";
        move_loop_invariants "move-loop-invariants" O1 "Move invariant instructions out of loops";
        ree "ree" O1 "Remove redundant sign and zero extensions";
        shrink_wrap "shrink-wrap" O1 "Set up the frame only on paths that need it";
        shrink_wrap_separate "shrink-wrap-separate" O3 "Save each register only on paths that use it";
        branch_count_reg "branch-count-reg" O1 "Count loops with the target's decrement-and-branch instruction";
        cprop_registers "cprop-registers" Og "Propagate copies after register allocation";
        crossjumping "crossjumping" O2 "Merge identical instruction sequences before a join";
        peephole2 "peephole2" O2 "Apply the target's define_peephole2 patterns";
        reorder_blocks "reorder-blocks" Og "Place blocks so that likely branches fall through";
        schedule_insns "schedule-insns" Speed "Schedule instructions before register allocation";
        schedule_insns2 "schedule-insns2" O2 "Schedule instructions after register allocation";
        delayed_branch "delayed-branch" O1 "Fill the delay slots of jumps and calls";
        section_anchors "section-anchors" O1 "Reach variables that lie close together from one address";
        merge_constants "merge-constants" Og "Let the linker merge equal strings and constants";
    }
    Diagnostics {
        diagnostics_parseable_fixits "diagnostics-parseable-fixits" Off "Repeat each fix-it hint in a form that editors can apply";
        diagnostics_show_caret "diagnostics-show-caret" On "Show the source line under a message";
    }
    Developer {
        checking "checking" Off "Verify the IR after every pass";
        time_report "time-report" Off "Report the time that each pass takes";
        dump_passes "dump-passes" Off "List the passes, and whether each is on";
    }
}

/// The switches that `-fNAME` stands for, beyond any of that name. `-fno-NAME` sets each the other way.
pub fn implied_switches(name: &str) -> &'static [(&'static str, bool)] {
    match name {
        "fast-math" => &[
            ("unsafe-math-optimizations", true),
            ("finite-math-only", true),
            ("math-errno", false),
            ("cx-limited-range", true),
        ],
        "unsafe-math-optimizations" => {
            &[("associative-math", true), ("reciprocal-math", true), ("signed-zeros", false), ("trapping-math", false)]
        }
        "tree-vectorize" => &[("tree-loop-vectorize", true)],
        "hosted" => &[("freestanding", false)],
        "strict-overflow" => &[("wrapv", false)],
        _ => &[],
    }
}

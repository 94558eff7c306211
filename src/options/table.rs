//! Every flag that is neither a plain `-f` switch nor a warning's name.

use super::parse::Parser;
use super::{
    ColorChoice, DebugCounterLimit, Dialect, DumpRequest, Input, Language, MacroDump, MacroOption, OptimizationLevel,
    PassOverride, PositionIndependence, Query, RemarkRequest, Stage, Standard,
};
use crate::diagnostics::Format;
use crate::support::named::Named;

/// A heading of `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Overall,
    Target,
    Language,
    Preprocessor,
    Diagnostics,
    Optimization,
    CodeGeneration,
    Linker,
    Developer,
}

/// How a flag takes its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    None,
    /// In the same word, and perhaps empty: `-O2`, `-std=c11`.
    Joined,
    /// In the next word: `-Xlinker --gc-sections`.
    Separate,
    /// Either way: `-Iinclude`, `-I include`; for a long flag, `--md=FILE` or `--md FILE`.
    Either,
}

pub struct Flag {
    pub spelling: &'static str,
    pub argument: Argument,
    /// The value's name in the help.
    pub value_name: &'static str,
    pub group: Group,
    pub help: &'static str,
    /// Records the flag, or returns `None` when the value is not valid.
    pub apply: fn(&mut Parser, &str) -> Option<()>,
}

macro_rules! flags {
    (@argument) => { (Argument::None, "") };
    (@argument $kind:ident $name:literal) => { (Argument::$kind, $name) };
    (|$parser:ident, $options:ident, $value:ident|
     $($group:ident { $($spelling:literal $([$kind:ident $name:literal])? $help:literal => $action:expr;)* })*) => {
        pub static FLAGS: &[Flag] = &[$($(Flag {
            spelling: $spelling,
            argument: flags!(@argument $($kind $name)?).0,
            value_name: flags!(@argument $($kind $name)?).1,
            group: Group::$group,
            help: $help,
            apply: |$parser, $value| {
                let $options = &mut $parser.options;
                let _ = (&$options, $value);
                $action;
                Some(())
            },
        },)*)*];
    };
}

flags! {
    |parser, o, value|
    Overall {
        "-E" "Preprocess only" => parser.stop_at(Stage::Preprocess);
        "-fsyntax-only" "Check the source and write nothing" => parser.stop_at(Stage::CheckSyntax);
        "-S" "Compile to assembly" => parser.stop_at(Stage::Compile);
        "-c" "Compile and assemble, but do not link" => parser.stop_at(Stage::Assemble);
        "-o" [Either "FILE"] "Write the output to FILE; - is standard output" => o.driver.output = Some(value.into());
        "-x" [Either "LANGUAGE"] "Read later inputs as c, c-header, cuda, cpp-output, assembler, assembler-with-cpp, gimple, rtl or none"
            => parser.language = language(value)?;
        "-v" "Show the programs that are run" => o.driver.verbose = true;
        "--verbose" "Same as -v" => o.driver.verbose = true;
        "-###" "Show the programs that would be run" => o.driver.dry_run = true;
        "-save-temps" "Keep the intermediate files" => o.driver.save_temporaries = true;
        "-save-temps=obj" "Same as -save-temps" => o.driver.save_temporaries = true;
        "--save-temps" "Same as -save-temps" => o.driver.save_temporaries = true;
        "-B" [Either "PREFIX"] "Look for programs and libraries under PREFIX first" => o.driver.tool_prefixes.push(value.into());
        "--sysroot" [Either "FOLDER"] "Take headers and libraries from under FOLDER" => o.driver.sysroot = Some(value.into());
        "-Wa," [Joined "FLAGS"] "Pass comma-separated FLAGS to the assembler"
            => o.driver.assembler_flags.extend(value.split(',').map(str::to_owned));
        "-Xassembler" [Separate "FLAG"] "Pass FLAG to the assembler" => o.driver.assembler_flags.push(value.into());
        "--threads" [Either "N"] "Compile at most N functions at once" => o.threads = Some(value.parse().ok().filter(|&n| n > 0)?);
        "--help" "Show this help" => o.driver.query = Some(Query::Help(None));
        "--help=" [Joined "TOPIC"] "Show the flags for target, warnings, optimizers, c or common" => o.driver.query = Some(Query::Help(Some(value.into())));
        "--print-manual" "Write the manual page" => o.driver.query = Some(Query::ManualPage);
        "--print-completions=" [Joined "SHELL"] "Write the completions for bash, zsh or fish" => o.driver.query = Some(Query::Completions(value.into()));
        "--version" "Show rgcc's version" => o.driver.query = Some(Query::Version);
        "-dumpversion" "Show the major version of GCC that rgcc stands in for" => o.driver.query = Some(Query::MajorVersion);
        "-dumpfullversion" "Show that version in full" => o.driver.query = Some(Query::FullVersion);
        "-dumpmachine" "Show the target" => o.driver.query = Some(Query::Machine);
        "-print-search-dirs" "Show where programs and libraries are looked for" => o.driver.query = Some(Query::SearchFolders);
        "-print-sysroot" "Show the folder given to --sysroot" => o.driver.query = Some(Query::Sysroot);
        "-print-libgcc-file-name" "Show the path of libgcc" => o.driver.query = Some(Query::LibgccPath);
        "-print-file-name=" [Joined "NAME"] "Show the path of the library NAME" => o.driver.query = Some(Query::FilePath(value.into()));
        "-print-prog-name=" [Joined "NAME"] "Show the path of the program NAME" => o.driver.query = Some(Query::ProgramPath(value.into()));
        "-print-multi-directory" "Show the subfolder of the libraries that fit" => o.driver.query = Some(Query::MultilibFolder);
        "-print-multi-os-directory" "Show that subfolder for the C library" => o.driver.query = Some(Query::MultilibOsFolder);
        "-print-multi-lib" "List the installed library variants" => o.driver.query = Some(Query::Multilibs);
        "-print-multiarch" "Show Debian's name for the target" => o.driver.query = Some(Query::Multiarch);
    }
    Target {
        "--target" [Either "TRIPLE"] "Compile for TRIPLE" => o.target = Some(value.into());
        "--md" [Either "FILE"] "Add the machine description FILE to the target's own" => o.overlays.push(value.into());
        "-m" [Joined "FLAG"] "Set a flag of the target, such as -march=" => o.machine_flags.push(value.into());
    }
    Language {
        "-std=" [Joined "STANDARD"] "Follow c89, c99, c11, c17 or c23, or a gnu dialect of one (default gnu17)"
            => (o.standard, o.dialect) = standard(value)?;
        "-ansi" "Same as -std=c89" => (o.standard, o.dialect) = (Standard::C89, Dialect::Iso);
        "-fsigned-char" "Make char signed" => o.signed_char = Some(true);
        "-funsigned-char" "Make char unsigned" => o.signed_char = Some(false);
        "-fno-signed-char" "Same as -funsigned-char" => o.signed_char = Some(false);
        "-fno-unsigned-char" "Same as -fsigned-char" => o.signed_char = Some(true);
        "-fno-builtin-" [Joined "NAME"] "Give the function NAME no special meaning" => o.disabled_builtins.push(value.into());
        "-fhosted" "Assume a C library" => parser.set_switch("hosted", true)?;
    }
    Preprocessor {
        "-D" [Either "NAME[=BODY]"] "Define a macro" => o.preprocessor.macros.push(MacroOption::Define(value.into()));
        "-U" [Either "NAME"] "Undefine a macro" => o.preprocessor.macros.push(MacroOption::Undefine(value.into()));
        "-undef" "Predefine only the standard's macros" => o.preprocessor.no_predefined_macros = true;
        "-I" [Either "FOLDER"] "Look for headers in FOLDER" => o.preprocessor.include_folders.push(value.into());
        "-iquote" [Either "FOLDER"] "Look for quoted headers in FOLDER" => o.preprocessor.quote_folders.push(value.into());
        "-isystem" [Either "FOLDER"] "Look for system headers in FOLDER" => o.preprocessor.system_folders.push(value.into());
        "-idirafter" [Either "FOLDER"] "Look for system headers in FOLDER last" => o.preprocessor.after_folders.push(value.into());
        "-nostdinc" "Do not look in the standard folders" => o.preprocessor.no_standard_includes = true;
        "-include" [Either "FILE"] "Include FILE first" => o.preprocessor.forced_includes.push(value.into());
        "--include" [Either "FILE"] "Same as -include" => o.preprocessor.forced_includes.push(value.into());
        "-imacros" [Either "FILE"] "Take the macros of FILE first" => o.preprocessor.macro_files.push(value.into());
        "-trigraphs" "Replace trigraphs" => o.preprocessor.trigraphs = true;
        "-P" "With -E, write no line markers" => o.preprocessor.no_line_markers = true;
        "-C" "With -E, keep comments" => o.preprocessor.keep_comments = true;
        "-H" "Show each header as it is included" => o.preprocessor.print_includes = true;
        "-dM" "With -E, write only the macro definitions" => o.preprocessor.macro_dump = Some(MacroDump::Only);
        "-dD" "With -E, keep the macro definitions" => o.preprocessor.macro_dump = Some(MacroDump::WithText);
        "-dU" "With -E, show the macros that are used or tested" => o.preprocessor.macro_dump = Some(MacroDump::Used);
        "-ftrack-macro-expansion=" [Joined "LEVEL"] "At level 0, report faults where a macro is used" => o.preprocessor.hide_expansions = value.parse::<u8>().ok()? == 0;
        "-dI" "With -E, keep the #include directives" => o.preprocessor.keep_includes = true;
        "-fmacro-prefix-map=" [Joined "OLD=NEW"] "Write NEW for OLD at the start of __FILE__" => o.preprocessor.prefix_maps.push(prefix_map(value)?);
        "-ffile-prefix-map=" [Joined "OLD=NEW"] "Both -fmacro-prefix-map and -fdebug-prefix-map" => {
            o.preprocessor.prefix_maps.push(prefix_map(value)?);
            o.debug_prefix_maps.push(prefix_map(value)?);
        };
        "-dN" "With -E, keep the names of the macros defined" => o.preprocessor.macro_dump = Some(MacroDump::Names);
        "-M" "Write a make rule for the source's dependencies" => parser.want_dependencies(true, false);
        "-MM" "As -M, without system headers" => parser.want_dependencies(true, true);
        "-MD" "Write that rule to a .d file, and compile" => parser.want_dependencies(false, false);
        "-MMD" "As -MD, without system headers" => parser.want_dependencies(false, true);
        "-MF" [Either "FILE"] "Write the rule to FILE" => o.preprocessor.dependencies.file = Some(value.into());
        "-MT" [Either "TARGET"] "Name the rule's target" => o.preprocessor.dependencies.targets.push((value.into(), false));
        "-MQ" [Either "TARGET"] "As -MT, quoted for make" => o.preprocessor.dependencies.targets.push((value.into(), true));
        "-MP" "Add an empty rule for each header" => o.preprocessor.dependencies.phony_targets = true;
        "-MG" "With -M, take missing headers to be generated later" => o.preprocessor.dependencies.allow_missing = true;
        "-Wp," [Joined "FLAGS"] "Pass comma-separated FLAGS to the preprocessor"
            => parser.preprocessor_flags.extend(value.split(',').map(str::to_owned));
        "-Xpreprocessor" [Separate "FLAG"] "Pass FLAG to the preprocessor" => parser.preprocessor_flags.push(value.into());
    }
    Diagnostics {
        "-w" "Give no warnings" => o.warnings.inhibit = true;
        "-W" [Joined "NAME"] "Turn a warning on; -Wno-NAME turns it off" => o.warnings.apply(if value.is_empty() { "extra" } else { value });
        "-Werror" "Make warnings errors" => o.warnings.all_errors = true;
        "-Wno-error" "Leave warnings as warnings" => o.warnings.all_errors = false;
        "-Werror=" [Joined "NAME"] "Make the warning NAME an error" => o.warnings.apply(&format!("error={value}"));
        "-Wno-error=" [Joined "NAME"] "Leave the warning NAME a warning" => o.warnings.apply(&format!("no-error={value}"));
        "-Wfatal-errors" "Stop at the first error" => o.fatal_errors = true;
        "-Wsystem-headers" "Warn in system headers too" => o.warnings.system_headers = true;
        "-pedantic" "Same as -Wpedantic" => o.warnings.apply("pedantic");
        "-pedantic-errors" "Reject whatever ISO C requires a message for" => {
            o.warnings.apply("pedantic");
            o.warnings.pedantic_errors = true;
        };
        "-fmax-errors=" [Joined "N"] "Stop after N errors" => o.max_errors = value.parse().ok()?;
        "-fdiagnostics-color" [Joined "[=WHEN]"] "Colour messages always, never or auto" => o.color = color(value)?;
        "-fno-diagnostics-color" "Do not colour messages" => o.color = ColorChoice::Never;
        "-fdiagnostics-format=" [Joined "FORMAT"] "Give messages as text, json, json-file, sarif-stderr or sarif-file"
            => o.diagnostic_format = Format::from_name(value)?;
        "-fdiagnostics-plain-output" "Give messages without colour or source lines" => {
            o.color = ColorChoice::Never;
            parser.set_switch("diagnostics-show-caret", false)?;
        };
    }
    Optimization {
        "-O" [Joined "LEVEL"] "Optimize: 0 to 3 for speed, s or z for size, g for debugging" => parser.set_level(level(value)?, false);
        "-Ofast" "Same as -O3 -ffast-math" => parser.set_level(OptimizationLevel::O3, true);
        "-fvect-cost-model=" [Joined "MODEL"] "Which loops to vectorize: very-cheap, cheap, dynamic or unlimited"
            => o.vector_cost_model = Some(super::VectorCostModel::from_name(value)?);
        "--param" [Either "NAME=VALUE"] "Accepted for GCC's sake, without effect" => value.find('=')?;
    }
    CodeGeneration {
        "-g" [Joined "[LEVEL]"] "Write debug information" => o.debug_level = debug_level(value)?.unwrap_or(o.debug_level);
        "-fdebug-prefix-map=" [Joined "OLD=NEW"] "Write NEW for OLD at the start of paths in debug information"
            => o.debug_prefix_maps.push(prefix_map(value)?);
        "-fpic" "Make code for a shared library" => o.position_independence = Some(PositionIndependence::Library { level: 1 });
        "-fPIC" "Same as -fpic" => o.position_independence = Some(PositionIndependence::Library { level: 2 });
        "-fpie" "Make code for a position-independent executable" => o.position_independence = Some(PositionIndependence::Executable { level: 1 });
        "-fPIE" "Same as -fpie" => o.position_independence = Some(PositionIndependence::Executable { level: 2 });
        "-fno-pic" "Make code for fixed addresses" => o.position_independence = Some(PositionIndependence::Fixed);
        "-fno-PIC" "Same as -fno-pic" => o.position_independence = Some(PositionIndependence::Fixed);
        "-fno-pie" "Same as -fno-pic" => o.position_independence = Some(PositionIndependence::Fixed);
        "-fno-PIE" "Same as -fno-pic" => o.position_independence = Some(PositionIndependence::Fixed);
        "-ffixed-" [Joined "REGISTER"] "Leave the call-saved REGISTER alone" => o.fixed_registers.push(value.into());
        "-fvisibility=" [Joined "KIND"] "Make definitions default, protected, hidden or internal" => o.visibility = Named::from_name(value)?;
        "-ftls-model=" [Joined "MODEL"] "Reach thread-local variables by global-dynamic, local-dynamic, initial-exec or local-exec"
            => o.tls_model = Some(Named::from_name(value)?);
        "-ffp-contract=" [Joined "WHEN"] "Fuse multiplication and addition: fast, or not: on, off" => o.fp_contract = Some(contraction(value)?);
        "-ffast-math" "Trade IEEE 754 conformance for speed" => parser.set_switch("fast-math", true)?;
        "-fno-stack-protector" "Turn every kind of stack protection off" => {
            for kind in ["", "-strong", "-all", "-explicit"] {
                parser.set_switch(&format!("stack-protector{kind}"), false)?;
            }
        };
        "-fno-strict-overflow" "Same as -fwrapv" => parser.set_switch("strict-overflow", false)?;
    }
    Linker {
        "-l" [Either "NAME"] "Link with the library NAME" => parser.pass_to_linker([format!("-l{value}")]);
        "-L" [Either "FOLDER"] "Look for libraries in FOLDER" => o.driver.library_folders.push(value.into());
        "-T" [Either "FILE"] "Use the linker script FILE" => o.driver.linker_scripts.push(value.into());
        "-Ttext=" [Joined "ADDRESS"] "Place .text at ADDRESS" => parser.pass_to_linker([format!("-Ttext={value}")]);
        "-Tdata=" [Joined "ADDRESS"] "Place .data at ADDRESS" => parser.pass_to_linker([format!("-Tdata={value}")]);
        "-Tbss=" [Joined "ADDRESS"] "Place .bss at ADDRESS" => parser.pass_to_linker([format!("-Tbss={value}")]);
        "-fuse-ld=" [Joined "NAME"] "Link with ld.NAME" => o.driver.linker = Some(format!("ld.{value}"));
        "-static" "Link with static libraries only" => o.driver.link_static = true;
        "-shared" "Make a shared library" => o.driver.shared = true;
        "-r" "Make an object that can be linked again" => o.driver.relocatable = true;
        "-pie" "Make a position-independent executable" => o.driver.pie = Some(true);
        "-no-pie" "Make an executable with fixed addresses" => o.driver.pie = Some(false);
        "-pthread" "Compile and link for POSIX threads" => {
            o.driver.pthread = true;
            o.preprocessor.macros.push(MacroOption::Define("_REENTRANT".into()));
        };
        "-nostartfiles" "Leave out the start-up files" => o.driver.no_start_files = true;
        "-nodefaultlibs" "Leave out the C library and libgcc" => o.driver.no_default_libraries = true;
        "-nolibc" "Leave out the C library" => o.driver.no_libc = true;
        "-nostdlib" "Leave out the start-up files, the C library and libgcc"
            => (o.driver.no_start_files, o.driver.no_default_libraries) = (true, true);
        "--specs" [Either "picolibc.specs"] "Use picolibc" => o.driver.picolibc = names_picolibc(value)?;
        "-specs=" [Joined "picolibc.specs"] "Same as --specs" => o.driver.picolibc = names_picolibc(value)?;
        "--oslib" [Either "NAME"] "Link picolibc with the system layer NAME, such as semihost" => o.driver.os_library = Some(value.into());
        "--crt0" [Either "NAME"] "Start picolibc with the variant NAME, such as semihost" => o.driver.crt0 = Some(value.into());
        "-rdynamic" "Export all of an executable's symbols" => parser.pass_to_linker(["--export-dynamic"]);
        "-s" "Strip the output" => parser.pass_to_linker(["-s"]);
        "-e" [Separate "SYMBOL"] "Start the program at SYMBOL" => parser.pass_to_linker(["-e", value]);
        "-u" [Separate "SYMBOL"] "Link as if SYMBOL were used" => parser.pass_to_linker(["-u", value]);
        "-z" [Either "KEYWORD"] "Pass -z KEYWORD to the linker" => parser.pass_to_linker(["-z", value]);
        "-Wl," [Joined "FLAGS"] "Pass comma-separated FLAGS to the linker" => parser.pass_to_linker(value.split(','));
        "-Xlinker" [Separate "FLAG"] "Pass FLAG to the linker" => o.driver.inputs.push(Input::Linker(value.into()));
    }
    Developer {
        "-fdump-" [Joined "KIND-PASS[-details][=FILE]"] "Write the IR after PASS, or after all; KIND is tree, ipa or rtl"
            => o.dumps.requests.push(DumpRequest::parse(value)?);
        "-fdisable-" [Joined "KIND-PASS[=FUNCTIONS]"] "Skip PASS" => o.dumps.overrides.push(PassOverride::parse(value, false)?);
        "-fenable-" [Joined "KIND-PASS[=FUNCTIONS]"] "Run PASS whatever its gate says" => o.dumps.overrides.push(PassOverride::parse(value, true)?);
        "-fdbg-cnt=" [Joined "COUNTER:[LOW-]HIGH,..."] "Allow only those of a counter's transformations"
            => for item in value.split(',') { o.dumps.counter_limits.push(DebugCounterLimit::parse(item)?) };
        "-fopt-info" [Joined "[-KIND][-TOPIC][=FILE]"] "Report decisions; KIND is optimized, missed, note or all, and TOPIC is inline, ipa, loop or vec"
            => o.dumps.remarks.push(RemarkRequest::parse(value)?);
        "--explore" [Either "FILE"] "Write a web page that shows each function after each pass" => o.dumps.page = Some(value.into());
        "-fmd-coverage=" [Joined "FILE"] "Append to FILE which patterns were used, and put a symbol at each instruction" => o.dumps.coverage = Some(value.into());
        "--crash-in" [Either "KIND-PASS"] "Make an internal error in PASS, to try out what handles one" => o.dumps.crash_in = Some(value.into());
        "-dp" "Mark each instruction with its pattern" => o.dumps.annotate_assembly = true;
        "--passes" [Either "FILE"] "Run the pipeline in FILE instead of passes.def" => o.passes_file = Some(value.into());
        "--start-at" [Either "PASS"] "Compile GIMPLE or RTL text from PASS onward" => o.start_at = Some(value.into());
    }
}

/// The inner `None` is `-x none`: go by each file's suffix.
fn language(name: &str) -> Option<Option<Language>> {
    Some(Some(match name {
        "none" => return Some(None),
        "c" => Language::C,
        "cu" | "cuda" => Language::Cuda,
        "c-header" => Language::Header,
        "cpp-output" => Language::PreprocessedC,
        "assembler" => Language::Assembly,
        "assembler-with-cpp" => Language::AssemblyWithPreprocessor,
        "gimple" => Language::Gimple,
        "rtl" => Language::Rtl,
        _ => return None,
    }))
}

fn standard(name: &str) -> Option<(Standard, Dialect)> {
    if let Some(year) = name.strip_prefix("iso9899:") {
        let standard = match year {
            "1990" => Standard::C89,
            "199409" => Standard::C94,
            "1999" | "199x" => Standard::C99,
            "2011" => Standard::C11,
            "2017" | "2018" => Standard::C17,
            "2024" => Standard::C23,
            _ => return None,
        };
        return Some((standard, Dialect::Iso));
    }
    let (year, dialect) = match name.strip_prefix("gnu") {
        Some(year) => (year, Dialect::Gnu),
        None => (name.strip_prefix('c')?, Dialect::Iso),
    };
    let standard = match year {
        "89" | "90" => Standard::C89,
        "99" | "9x" => Standard::C99,
        "11" | "1x" => Standard::C11,
        "17" | "18" => Standard::C17,
        "23" | "2x" => Standard::C23,
        _ => return None,
    };
    Some((standard, dialect))
}

fn level(name: &str) -> Option<OptimizationLevel> {
    Some(match name {
        "" => OptimizationLevel::O1,
        "g" => OptimizationLevel::Og,
        "s" => OptimizationLevel::Os,
        "z" => OptimizationLevel::Oz,
        number => match number.parse::<u32>().ok()? {
            0 => OptimizationLevel::O0,
            1 => OptimizationLevel::O1,
            2 => OptimizationLevel::O2,
            _ => OptimizationLevel::O3,
        },
    })
}

/// The inner `None` is a flag that only varies the format.
fn debug_level(text: &str) -> Option<Option<u8>> {
    match text.strip_prefix("gdb").unwrap_or(text) {
        "" | "dwarf" | "dwarf-2" | "dwarf-3" | "dwarf-4" | "dwarf-5" => Some(Some(2)),
        "column-info"
        | "no-column-info"
        | "strict-dwarf"
        | "no-record-gcc-switches"
        | "z"
        | "z=none"
        | "z=zlib"
        | "no-strict-dwarf"
        | "record-gcc-switches" => Some(None),
        number => number.parse().ok().filter(|&level| level <= 3).map(Some),
    }
}

fn color(suffix: &str) -> Option<ColorChoice> {
    match suffix {
        "" | "=always" => Some(ColorChoice::Always),
        "=never" => Some(ColorChoice::Never),
        "=auto" => Some(ColorChoice::Auto),
        _ => None,
    }
}

fn prefix_map(value: &str) -> Option<(String, String)> {
    value.rsplit_once('=').map(|(old, new)| (old.to_owned(), new.to_owned()))
}

/// `on` allows fusing within one expression, and so also allows not fusing.
fn contraction(when: &str) -> Option<bool> {
    match when {
        "fast" => Some(true),
        "on" | "off" => Some(false),
        _ => None,
    }
}

fn names_picolibc(specs: &str) -> Option<bool> {
    specs.ends_with("picolibc.specs").then_some(true)
}

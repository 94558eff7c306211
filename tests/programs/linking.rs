//! Assembling and linking through the GNU toolchain, and running what comes out.

use crate::workspace::{Workspace, assert_contains};

const EMULATOR: &str = "qemu-riscv64 -L /usr/riscv64-linux-gnu";
const MAIN: (&str, &str) =
    ("main.c", "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\\n\", answer()); }\n");
const ANSWER: (&str, &str) = ("answer.c", "int base = 40;\nint answer(void) { return base + 2; }\n");

#[test]
fn each_kind_of_executable_runs() {
    let workspace = Workspace::with(&[MAIN, ANSWER]);
    for flags in ["", "-static", "-fno-pie -no-pie", "-fPIE -pie -pthread"] {
        assert_eq!(workspace.shell(&format!("rgcc {flags} main.c answer.c && {EMULATOR} ./a.out")).succeeds(), "42\n");
    }
    assert_eq!(workspace.files(), ["a.out", "answer.c", "main.c"]);
}

#[test]
fn libraries_are_made_and_used() {
    let workspace = Workspace::with(&[MAIN, ANSWER]);
    let shared = "rgcc -fPIC -shared answer.c -o libanswer.so && rgcc main.c -L. -lanswer -Wl,-rpath,.";
    let archive = "rgcc -c answer.c && riscv64-linux-gnu-ar rc libanswer.a answer.o && rgcc main.c libanswer.a";
    for commands in [shared, archive] {
        assert_eq!(workspace.shell(&format!("{commands} && {EMULATOR} ./a.out")).succeeds(), "42\n");
    }
}

#[test]
fn assembly_files_mix_with_c() {
    let answer = "# The preprocessor passes this comment on.\n.globl answer\nanswer: li a0, BASE\n tail more\n";
    let workspace = Workspace::with(&[MAIN, ("a.S", answer), ("b.s", ".globl more\nmore: addi a0, a0, EXTRA\n ret\n")]);
    let build = "rgcc -static -DBASE=40 -Wa,--defsym,EXTRA=2 -Wl,-z,noexecstack main.c a.S b.s";
    assert_eq!(workspace.shell(&format!("{build} && {EMULATOR} ./a.out")).succeeds(), "42\n");
}

#[test]
fn a_program_can_do_without_the_c_library() {
    let start = "void _start(void) { __asm__ volatile(\"li a0, 7; li a7, 93; ecall\"); }\n";
    let workspace = Workspace::with(&[("start.c", start)]);
    assert_eq!(workspace.shell(&format!("rgcc -nostdlib -static start.c && {EMULATOR} ./a.out")).status, Some(7));
}

#[test]
fn a_failed_link_leaves_nothing() {
    let workspace = Workspace::with(&[MAIN]);
    workspace.shell("rgcc main.c").fails_with("undefined reference to `answer'");
    assert_eq!(workspace.files(), ["main.c"]);
}

#[test]
fn a_dry_run_only_shows_the_commands() {
    let workspace = Workspace::with(&[MAIN]);
    let shown = workspace.shell("rgcc -### -static main.c -lm -o 'my program'").stderr;
    assert_contains(&shown, "riscv64-linux-gnu-as ");
    assert_contains(&shown, "-lm --start-group -lgcc -lc -lgcc_eh --end-group");
    assert_contains(&shown, "-o 'my program'");
    assert_eq!(workspace.files(), ["main.c"]);
}

/// A toolchain unpacked under one prefix, whose programs do nothing.
fn bare_metal_toolchain() -> Workspace {
    let workspace = Workspace::with(&[("a.c", "#include <stdio.h>\nint main(void) { return EOF; }\n")]);
    let picolibc = "kit/lib/picolibc/riscv64-unknown-elf";
    for variant in [".", "rv64i/lp64", "rv64imac/lp64"] {
        workspace.write(&format!("kit/lib/gcc/riscv64-unknown-elf/14.2.0/{variant}/libgcc.a"), "");
        workspace.write(&format!("{picolibc}/lib/{variant}/crt0-semihost.o"), "");
    }
    workspace.write(&format!("{picolibc}/lib/picolibc.ld"), "");
    workspace.write(&format!("{picolibc}/include/stdio.h"), "#define EOF (-1)\n");
    workspace.write_script("kit/bin/riscv64-unknown-elf-as", "");
    workspace.write_script("kit/bin/riscv64-unknown-elf-ld", "");
    workspace
}

#[test]
fn bare_metal_links_take_the_best_library_that_fits() {
    let workspace = bare_metal_toolchain();
    let rgcc = |flags| workspace.shell(&format!("PATH=kit/bin:$PATH rgcc --target=riscv64-unknown-elf {flags} a.c"));
    let shown =
        rgcc("-### --specs=picolibc.specs --crt0=semihost --oslib=semihost -march=rv64imac_zba -mabi=lp64").stderr;
    assert_contains(&shown, "lib/rv64imac/lp64/crt0-semihost.o");
    assert_contains(&shown, "-lc -lsemihost");
    assert_contains(&shown, "picolibc.ld");
    rgcc("--specs=picolibc.specs -march=rv64imaf -mabi=lp64f").fails_with("rv64i/lp64, rv64imac/lp64");
    rgcc("-S --specs=picolibc.specs").succeeds();
    rgcc("-S").fails_with("--specs=picolibc.specs");
    workspace.shell("rm -r kit/lib/gcc").succeeds();
    rgcc("--specs=picolibc.specs -march=rv32imac").fails_with("cannot find 'libgcc.a'; on Debian, install");
}

#[test]
fn a_sysroot_replaces_the_installed_headers() {
    let workspace = Workspace::with(&[("a.c", "#include <stdio.h>\n"), ("root/usr/include/stdio.h", "int ours;\n")]);
    assert_eq!(workspace.shell("rgcc -E -P --sysroot=root a.c").succeeds().trim(), "int ours;");
    workspace.shell("rgcc -E -nostdinc a.c").fails_with("stdio.h: No such file");
}

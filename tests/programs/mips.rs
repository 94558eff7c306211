//! What `testsuite/mips` cannot show: shared libraries, a program's input, and the refusals of the link for SPIM.

use crate::workspace::{Workspace, assert_contains};

const SPIM: &str = "rgcc --target=mips-spim";

#[test]
fn the_description_passes_the_check() {
    let workspace = Workspace::with(&[]);
    for flags in ["mipsel-linux-gnu", "mips-linux-gnu -march=mips32 -fno-pie", "mips-spim"] {
        workspace.shell(&format!("rgcc-md check --target={flags}")).succeeds();
    }
}

#[test]
fn a_shared_library_has_its_own_table() {
    let library =
        "__thread int own = 4; extern int shared; int back(void); int sum(void) { return back() + own + shared; }";
    let program = "int shared = 30, sum(void); int back(void) { return 8; } int main(void) { return sum() != 42; }";
    let workspace = Workspace::with(&[("library.c", library), ("main.c", program)]);
    let rgcc = "rgcc --target=mipsel-linux-gnu -O2";
    workspace.shell(&format!("{rgcc} -fPIC -shared library.c -o libsum.so && {rgcc} main.c -L. -lsum")).succeeds();
    workspace.shell("qemu-mipsel -L /usr/mipsel-linux-gnu -E LD_LIBRARY_PATH=. a.out").succeeds();
}

#[test]
fn several_files_make_one_program_for_spim() {
    let main = "#include <stdio.h>\nint add(int); static int total = 100;\n\
        int main(void) { for (int n; scanf(\"%d\", &n) == 1;) total = add(n); printf(\"sum %d\\n\", total); return 7; }";
    let workspace =
        Workspace::with(&[("main.c", main), ("add.c", "static int total; int add(int n) { return total += n; }")]);
    workspace.shell(&format!("{SPIM} -c add.c && {SPIM} main.c add.o -lm -o sum.s")).succeeds();
    for mode in ["", "-delayed_branches"] {
        let outcome = workspace.shell(&format!("printf '1 20\\n\\n-4' | spim {mode} -file sum.s"));
        assert_contains(&outcome.stdout, "\nsum 17\n");
        assert_eq!(outcome.status, Some(7));
    }
    workspace.shell(&format!("{SPIM} -S main.c")).fails_with("undefined reference to 'add'");
    workspace.shell(&format!("{SPIM} main.c add.c add.o")).fails_with("multiple definition of 'add'");
    workspace.shell(&format!("{SPIM} add.o")).fails_with("undefined reference to 'main'");
    workspace.shell(&format!("{SPIM} -march=mips32r2 -c add.c")).fails_with("SPIM runs only Release 1");
}

#[test]
fn an_annulled_delay_slot_is_refused() {
    let overlay = "(define_delay (eq_attr \"type\" \"branch\") [(const_int 1) (const_int 1) (nil)])";
    let workspace = Workspace::with(&[("o.md", overlay)]);
    workspace.shell("rgcc-md check --target=mipsel-linux-gnu o.md").fails_with("never annulled");
}

#[test]
fn using_an_encoding_is_an_error() {
    let workspace = Workspace::with(&[
        ("a.md", r#"(define_encoding "acme rd" "r 0x0b, 0, 1, rd, x0, x0")"#),
        ("unused.c", "int a;"),
        ("used.c", r#"void f(void) { __asm__("acme $2"); }"#),
    ]);
    workspace.shell("rgcc --target=mips-linux-gnu --md=a.md -S unused.c").succeeds();
    workspace.shell("rgcc --target=mips-linux-gnu --md=a.md -S used.c").fails_with("cannot be taught 'acme'");
}

//! What must not change: the output at any number of threads, and the meaning of files saved with a release.

use crate::workspace::Workspace;

/// Enough statements for several threads, in functions that call each other and share constants.
fn large_source() -> String {
    let function = |number: u32| {
        let steps: String =
            (0..30).map(|step| format!("x = x * {} + table[(x >> {step}) & 63];", number + 3)).collect();
        let caller = if number > 0 { format!("x += f{}(x, y / 1.5);", number / 2) } else { String::new() };
        format!("int f{number}(unsigned x, double y) {{ {steps} while (y > x) {{ {caller} y -= 0.1; }} return x; }}\n")
    };
    "int table[64];\n".to_owned() + &(0..150).map(function).collect::<String>()
}

#[test]
fn output_does_not_depend_on_threads() {
    let workspace = Workspace::with(&[("large.c", &large_source())]);
    let [one, several] = [1, 3].map(|count| workspace.shell(&format!("rgcc -O2 -g --threads={count} -S large.c -o -")));
    assert!(one.succeeds() == several.succeeds());
}

#[test]
fn a_released_pipeline_still_compiles() {
    let source = "
        typedef short lanes __attribute__((vector_size(8)));
        static int table[40], total;
        __attribute__((noipa)) lanes twice(lanes x) { return x + x; }
        __attribute__((noipa)) void fill(int count) { for (int i = 0; i < count; i++) table[i] = i / 3; }
        int main(void) {
            fill(40);
            for (int i = 0; i < 40; i++) total += table[i];
            return total != 247 || twice((lanes){1, 2, 3, 4})[2] != 6;
        }";
    let workspace = Workspace::with(&[("main.c", source), ("passes.def", include_str!("released/passes-0.1.def"))]);
    for level in ["-O0", "-O2", "-O3"] {
        workspace.shell(&format!("rgcc {level} --passes=passes.def -static main.c && qemu-riscv64 a.out")).succeeds();
    }
}

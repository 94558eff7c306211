//! What the targets' folders in `testsuite` cannot show: lists, refused flags, failed links, and other machines to run on.

use crate::workspace::{Workspace, assert_contains};

const EMPTY: (&str, &str) = ("a.c", "int main(void) { return 0; }\n");
const MIPS: &str = "rgcc --target=mipsel-linux-gnu";
const SPIM: &str = "rgcc --target=mips-spim";
const TRICORE: &str = "rgcc --target=tricore-elf";
const PTX: &str = "rgcc --target=nvptx64-nvidia-cuda";

#[test]
fn extensions_and_cores_are_listed() {
    let workspace = Workspace::with(&[]);
    for (rgcc, flag, name) in [
        ("rgcc", "-march=help", "xtheadba"),
        ("rgcc", "-mcpu=help", "c910"),
        (MIPS, "-march=help", "24kc"),
        (TRICORE, "-mcpu=help", "tc39xx"),
        (PTX, "-march=help", "sm_90"),
    ] {
        assert_contains(&workspace.shell(&format!("{rgcc} {flag}")).succeeds(), name);
    }
}

#[test]
fn what_a_target_lacks_is_refused() {
    let workspace = Workspace::with(&[EMPTY]);
    for (rgcc, flags, message) in [
        ("rgcc", "-S -mcmodel=large", "unknown code model"),
        ("rgcc", "-S -march=rv32i_zdinx", "RV64 only"),
        ("rgcc", "-S -march=rv64gcv_zvkned", "unknown extension"),
        ("rgcc", "-S -march=rv64gcv_zvfbfmin", "unknown extension"),
        (MIPS, "-S -march=mips64", "unknown core"),
        (MIPS, "-S -march=mips32r6", "unknown core"),
        (MIPS, "-S -mips16", "'-mips16'"),
        (MIPS, "-S -mmicromips", "'-mmicromips'"),
        (MIPS, "-S -mdsp", "'-mdsp'"),
        (MIPS, "-S -msoft-float", "'-msoft-float'"),
        (MIPS, "-S -mxgot", "'-mxgot'"),
        (TRICORE, "-S -fPIC", "no position-independent code"),
        (PTX, "-S -march=sm_50", "unknown core"),
        (PTX, "-c", "use -S"),
    ] {
        workspace.shell(&format!("{rgcc} {flags} a.c")).fails_with(message);
    }
    for (rgcc, source, message) in [
        (MIPS, "void f(int x) { __asm__(\"\" : : \"l\"(x)); }", "unknown constraint"),
        (SPIM, "int setjmp(void *); int main(void) { return setjmp(0); }", "undefined reference to 'setjmp'"),
        (SPIM, "volatile _Complex double z; int main(void) { z = z * z; }", "undefined reference to '__muldc3'"),
        (SPIM, "void *p; int main(int n) { void g(void) { n++; } p = g; }", "address of a nested function"),
        (PTX, "_Float16 half;", "'_Float16' is not supported"),
    ] {
        workspace.write("b.c", source);
        workspace.shell(&format!("{rgcc} -w -S b.c")).fails_with(message);
    }
}

#[test]
fn a_file_may_have_64_target_attributes() {
    let extensions = ["+zba", "+zbb", "+zbs", "+zbc", "+zicond", "+zbkb", "+zbkx"];
    let function = |set: usize| {
        let chosen: Vec<_> =
            (0..extensions.len()).filter(|&bit| (set >> bit) & 1 == 1).map(|bit| extensions[bit]).collect();
        format!("__attribute__((target(\"arch={}\"))) void f{set}(void);\n", chosen.join(","))
    };
    let source: String = (1..=65).map(function).collect();
    let outcome = Workspace::with(&[("a.c", source.as_str())]).shell("rgcc -S a.c");
    assert!(outcome.stderr.starts_with("a.c:65:"), "{}", outcome.stderr);
    outcome.fails_with("at most 64 different");
}

#[test]
fn vector_code_runs_at_any_length() {
    let source = "#include <riscv_vector.h>\n\
        __attribute__((noipa)) void other(void) {}\n\
        int values[100];\n\
        int main(void) {\n\
          for (int i = 0; i < 100; i++) values[i] = i;\n\
          for (size_t i = 0, vl; i < 100; i += vl) {\n\
            vl = __riscv_vsetvl_e32m1(100 - i);\n\
            vint32m1_t spilled = __riscv_vle32_v_i32m1(values + i, vl);\n\
            other();\n\
            __riscv_vse32(values + i, __riscv_vadd(spilled, spilled, vl), vl);\n\
          }\n\
          for (int i = 0; i < 100; i++) if (values[i] != 2 * i) return 1;\n\
          __builtin_printf(\"%zu\", 32 * __riscv_vsetvlmax_e32m1());\n\
        }\n";
    let workspace = Workspace::with(&[("a.c", source)]);
    workspace.shell("rgcc -O2 -march=rv64gcv -mrvv-vector-bits=zvl -static a.c").succeeds();
    for bits in ["128", "256", "1024"] {
        let command = format!("qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0,vlen={bits} a.out");
        assert_eq!(workspace.shell(&command).succeeds(), bits);
    }
}

#[test]
fn mips_needs_libatomic_for_eight_bytes() {
    let source = "long long x; int main(void) { __atomic_fetch_add(&x, 1LL << 32, 5); return x != 1LL << 32; }";
    let workspace = Workspace::with(&[("a.c", source)]);
    workspace.shell(&format!("{MIPS} -static a.c")).fails_with("__atomic_fetch_add_8");
    workspace.shell(&format!("{MIPS} -static a.c -latomic && qemu-mipsel a.out")).succeeds();
}

#[test]
fn spim_reads_characters_and_lines() {
    let source = "#include <stdio.h>\n\
        int main(void) { char line[16]; int first = getchar(); printf(\"<%c|%s>\", first, fgets(line, 16, stdin)); }";
    let workspace = Workspace::with(&[("a.c", source)]);
    let output = workspace.shell(&format!("{SPIM} -S a.c && echo abc | spim -file a.s")).succeeds();
    assert_contains(&output, "<a|bc\n>");
}

#[test]
fn tricore_has_debug_information_but_cannot_unwind() {
    let assembly = Workspace::with(&[EMPTY]).shell(&format!("{TRICORE} -g -S a.c -o -")).succeeds();
    assert_contains(&assembly, ".debug_line");
    assert_contains(&assembly, ".debug_info");
    assert!(!assembly.contains(".cfi") && !assembly.contains(".debug_frame"), "{assembly}");
}

#[test]
fn some_requests_do_not_change_ptx() {
    let source = "__global__ void k(int *p, int n) {\nPRAGMA\n\
        for (int i = 0; i < n; i++) { char own[64]; own[i] = 1; p[i] = own[n]; } }";
    let workspace = Workspace::with(&[
        ("plain.txt", source.replace("PRAGMA", "").as_str()),
        ("asking.cu", source.replace("PRAGMA", "#pragma unroll").as_str()),
    ]);
    let plain = workspace.shell(&format!("{PTX} -O2 -S -o - -x cuda plain.txt")).succeeds();
    assert_contains(&plain, ".entry k ");
    assert_eq!(workspace.shell(&format!("{PTX} -O2 -S -o - -g -fstack-protector-all asking.cu")).succeeds(), plain);
}

#[test]
fn ptxas_misses_the_routines_of_libgcc() {
    let workspace = Workspace::with(&[("a.cu", "__global__ void k(__int128 *p) { p[0] = p[1] / p[2]; }")]);
    workspace.shell(&format!("{PTX} -S a.cu -o a.ptx")).succeeds();
    assert_contains(&workspace.shell("ptxas -arch=sm_60 a.ptx").stderr, "Unresolved extern function '__divti3'");
}

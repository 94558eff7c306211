//! Spares `rgcc` some of the loader's work at every start, which is a fourteenth of a small file's time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    if setting("TARGET").ends_with("-linux-gnu") && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        // At a fixed address no table has to be relocated, and with the unwinder inside there is one library less.
        println!("cargo::rustc-link-arg-bin=rgcc=-no-pie");
        println!("cargo::rustc-link-arg-bin=rgcc=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

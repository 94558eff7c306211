//! Links `rgcc` at a fixed address. Relocating its tables at every start costs a small file a twentieth of its time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    if setting("TARGET").ends_with("-linux-gnu") && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bin=rgcc=-no-pie");
    }
}

//! The `rgcc-md` program.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rgcc::md_main(std::env::args_os())
}

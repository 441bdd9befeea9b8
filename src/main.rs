//! The `skillfind` command.

fn main() -> std::process::ExitCode {
    skillfind::front::main()
}

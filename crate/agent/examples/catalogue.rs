//! Prints what the build compiles into the core module in place of the code that makes schemas.

fn main() {
    print!("{}", alidade_tools::catalogue());
}

//! Times the game beside its Python version, from real input to pixels. docs/speed.md has the
//! command and the results.

cfg_select! {
    target_os = "linux" => {
        mod table;
        mod tools;
        mod window;

        fn main() {
            std::env::set_current_dir(driver::PROJECT_ROOT).unwrap();
            // Both builds must finish before any timing starts.
            std::sync::LazyLock::force(&driver::EXECUTABLE);
            std::sync::LazyLock::force(&table::RELEASE_EXECUTABLE);
            let mut table = table::Table::default();
            // An argument selects one part.
            let parts = [
                ("window", window::measure_window as fn(&mut table::Table)),
                ("lecture", window::measure_lecture),
                ("tools", tools::measure_tools),
            ];
            let is_selected = |name: &str| std::env::args().any(|argument| argument == name);
            let has_selection = parts.iter().any(|(name, _)| is_selected(name));
            for (name, measure) in parts {
                if is_selected(name) || !has_selection {
                    measure(&mut table);
                }
            }
            table.print_markdown();
        }
    }
    _ => {
        fn main() {
            eprintln!("The benchmark drives an X server, so it runs only on Linux.");
        }
    }
}

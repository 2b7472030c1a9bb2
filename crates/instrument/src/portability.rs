//! Decides whether a file still compiles as a copy in another crate and directory.

use proc_macro2::{TokenStream, TokenTree};

/// The modules that the library and the binary both have at their root.
const ROOT_MODULES: [&str; 3] = ["draw", "game", "starter"];
/// These use a relative path, affect the whole crate, or forbid a reference to a field.
const UNSUPPORTED_NAMES: [&str; 5] =
    ["include", "include_str", "include_bytes", "macro_export", "packed"];

/// `module_depth` is the number of inline modules around `stream`. Tokens are scanned instead of
/// syntax, so that the arguments of macros are included.
pub fn is_portable(stream: TokenStream, module_depth: usize) -> bool {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    tokens.iter().enumerate().all(|(index, token)| match (token, &tokens[index + 1..]) {
        (TokenTree::Group(group), _) => {
            let is_module = index >= 2 && is_name(&tokens[index - 2], "mod");
            is_portable(group.stream(), module_depth + usize::from(is_module))
        }
        (_, [_, TokenTree::Punct(end), ..]) if is_name(token, "mod") => end.as_char() != ';',
        (_, [TokenTree::Punct(_), _, next, ..])
            if is_name(token, "crate") || is_name(token, "super") && module_depth == 0 =>
        {
            names_root_modules(next)
        }
        (_, [_, _, next, ..]) if is_name(token, "super") => !is_name(next, "super"),
        _ => !UNSUPPORTED_NAMES.iter().any(|name| is_name(token, name)),
    })
}

/// `token` follows `crate::`, so it is a name or a list of paths.
fn names_root_modules(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else {
        return ROOT_MODULES.iter().any(|name| is_name(token, name));
    };
    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    let is_comma =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    tokens.split(is_comma).filter_map(<[TokenTree]>::first).all(names_root_modules)
}

fn is_name(token: &TokenTree, name: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == name)
}

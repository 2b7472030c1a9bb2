//! Walks a syntax tree, and lists the edits that insert probes into its functions.

use std::ops::Range;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Arm, Attribute, Block, Expr, FnArg, ImplItemFn, Item, ItemFn, ReturnType};
use syn::{Signature, Stmt, Type};

use crate::places::{find_assigned_place, list_bound_names, list_condition_names};

const PROBE: &str = "::engine::trace::probe";
/// A call of one of these is recorded with its result, and their lines are not recorded.
const RECORDED_HELPERS: [&str; 3] = ["assign_variables", "check_location", "check_status"];

#[derive(Default)]
pub struct ProbeInserter {
    /// Each edit replaces a range of bytes.
    pub edits: Vec<(Range<usize>, String)>,
    /// The line of each statement and match arm in `mark`.
    pub mark_lines: Vec<usize>,
    is_in_mark: bool,
    /// False in a constant context, where a probe cannot run.
    is_in_function: bool,
}

impl ProbeInserter {
    fn insert_before(&mut self, span: Span, text: String) {
        let offset = span.byte_range().start;
        self.edits.push((offset..offset, text));
    }

    fn insert_after(&mut self, span: Span, text: String) {
        let offset = span.byte_range().end;
        self.edits.push((offset..offset, text));
    }

    fn insert_at_start(&mut self, block: &Block, text: String) {
        if let Some(statement) = block.stmts.first() {
            self.insert_before(statement.span(), text);
        } else {
            self.insert_before(block.brace_token.span.close(), text);
        }
    }

    fn create_line_probe(&mut self, span: Span) -> String {
        if self.is_in_mark {
            self.mark_lines.push(span.start().line);
        }
        format_line_probe(span)
    }

    /// Replaces `expression` with a block that runs `prefix` first.
    fn wrap_expression(&mut self, expression: &Expr, prefix: &str) {
        let line = self.create_line_probe(expression.span());
        self.insert_before(expression.span(), format!("{{ {line}{prefix}"));
        self.visit_expr(expression);
        self.insert_after(expression.span(), " }".to_string());
    }

    fn instrument_function(&mut self, signature: &Signature, body: &Block) {
        let name = &signature.ident;
        let values = format_value_probes(&list_parameters(signature));
        self.insert_at_start(
            body,
            format!("let __guard = {PROBE}::enter_function(\"{name}\"); {values}"),
        );
        let was_in_mark = std::mem::replace(&mut self.is_in_mark, name == "mark");
        self.visit_body(body);
        self.is_in_mark = was_in_mark;
    }

    /// The body becomes a closure, so that an early `return` is recorded too.
    fn instrument_helper(&mut self, function: &ItemFn) {
        let ItemFn { sig: signature, block: body, .. } = function;
        let name = &signature.ident;
        let format_argument = |value: &String| format!("{PROBE}::format_argument(&{value}, 0)");
        let arguments: Vec<String> =
            list_parameters(signature).iter().map(format_argument).collect();
        let (result_type, result) = match &signature.output {
            ReturnType::Default => ("()".to_string(), "None".to_string()),
            ReturnType::Type(_, result_type) => (
                get_source_text(result_type),
                format!("Some({})", format_argument(&"__result".into())),
            ),
        };
        self.insert_before(function.span(), "#[track_caller] ".to_string());
        self.insert_before(
            body.span(),
            format!(
                "{{ let __guard = {PROBE}::enter_helper(); let __arguments = [{}]; \
                 let __result = (|| -> {result_type} ",
                arguments.join(", ")
            ),
        );
        self.visit_body(body);
        self.insert_after(
            body.span(),
            format!(")(); __guard.record_call(\"{name}\", &__arguments, {result}); __result }}"),
        );
    }

    fn visit_body(&mut self, body: &Block) {
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        self.visit_block(body);
        self.is_in_function = was_in_function;
    }

    fn visit_constant_context(&mut self, visit: impl FnOnce(&mut Self)) {
        let was_in_function = std::mem::take(&mut self.is_in_function);
        visit(self);
        self.is_in_function = was_in_function;
    }
}

impl Visit<'_> for ProbeInserter {
    /// A stricter lint level would apply to the probes too, so it becomes `allow`.
    fn visit_attribute(&mut self, attribute: &Attribute) {
        if ["deny", "forbid", "warn"].iter().any(|level| attribute.path().is_ident(level)) {
            self.edits.push((attribute.path().span().byte_range(), "allow".to_string()));
        }
    }

    fn visit_item(&mut self, item: &Item) {
        self.visit_constant_context(|this| visit::visit_item(this, item));
    }

    fn visit_item_fn(&mut self, function: &ItemFn) {
        function.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        match function.sig.ident.to_string().as_str() {
            _ if function.sig.constness.is_some() => {}
            // The trace starts in `mark` or `reset`, as it does in Python.
            "on_screen_click" => {}
            "draw_grid" => {
                self.insert_at_start(
                    &function.block,
                    format!("let __guard = {PROBE}::enter_helper(); "),
                );
            }
            name if RECORDED_HELPERS.contains(&name) && returns_owned_value(&function.sig) => {
                self.instrument_helper(function);
            }
            _ => self.instrument_function(&function.sig, &function.block),
        }
    }

    fn visit_impl_item_fn(&mut self, function: &ImplItemFn) {
        function.attrs.iter().for_each(|attribute| self.visit_attribute(attribute));
        // The probes themselves call `Debug::fmt`.
        if function.sig.constness.is_none() && function.sig.ident != "fmt" {
            self.instrument_function(&function.sig, &function.block);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        if self.is_in_function && !matches!(statement, Stmt::Item(_)) {
            let probe = self.create_line_probe(statement.span());
            self.insert_before(statement.span(), probe);
        }
        visit::visit_stmt(self, statement);
        // An attribute such as `cfg` can remove the binding.
        if let Stmt::Local(local) = statement
            && self.is_in_function
            && local.init.is_some()
            && local.attrs.is_empty()
        {
            self.insert_after(statement.span(), format_value_probes(&list_bound_names(&local.pat)));
        }
    }

    fn visit_arm(&mut self, arm: &Arm) {
        if self.is_in_function {
            self.wrap_expression(&arm.body, &format_value_probes(&list_bound_names(&arm.pat)));
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            _ if !self.is_in_function => {}
            Expr::Const(_) => {}
            Expr::Repeat(array) => self.visit_expr(&array.expr),
            Expr::If(branch) => {
                self.visit_expr(&branch.cond);
                let values = format_value_probes(&list_condition_names(&branch.cond));
                self.insert_at_start(&branch.then_branch, values);
                self.visit_block(&branch.then_branch);
                match branch.else_branch.as_ref().map(|(_, other)| &**other) {
                    Some(other @ Expr::If(_)) => self.wrap_expression(other, ""),
                    Some(other) => self.visit_expr(other),
                    None => {}
                }
            }
            Expr::While(repeat) => {
                self.visit_expr(&repeat.cond);
                let values = format_value_probes(&list_condition_names(&repeat.cond));
                self.insert_at_start(&repeat.body, format_line_probe(repeat.cond.span()) + &values);
                self.visit_block(&repeat.body);
            }
            Expr::ForLoop(repeat) => {
                self.visit_expr(&repeat.expr);
                let values = format_value_probes(&list_bound_names(&repeat.pat));
                self.insert_at_start(&repeat.body, format_line_probe(repeat.pat.span()) + &values);
                self.visit_block(&repeat.body);
            }
            _ if let Some(place) = find_assigned_place(expression) => {
                self.insert_before(expression.span(), "{ ".to_string());
                visit::visit_expr(self, expression);
                self.insert_after(
                    expression.span(),
                    format!("; {}}}", format_value_probes(&[place])),
                );
            }
            _ => visit::visit_expr(self, expression),
        }
    }

    // These can contain constant expressions.
    fn visit_type(&mut self, _: &Type) {}
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}
}

fn format_line_probe(span: Span) -> String {
    format!("{PROBE}::record_line({}); ", span.start().line)
}

fn format_value_probes(places: &[String]) -> String {
    places.iter().map(|place| format!("{PROBE}::record_value({place:?}, &{place}, 0); ")).collect()
}

/// Omits the turtle and the shared variables, which have their own displays.
fn list_parameters(signature: &Signature) -> Vec<String> {
    let mut names = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(parameter) = input
            && parameter.attrs.is_empty()
            && let type_name = get_source_text(&parameter.ty)
            && !type_name.ends_with("Turtle")
            && !type_name.ends_with("SharedVariables")
        {
            names.extend(list_bound_names(&parameter.pat));
        }
    }
    names
}

/// Whether the return type can also be that of a closure, and can be copied onto one line.
fn returns_owned_value(signature: &Signature) -> bool {
    let text = get_source_text(&signature.output);
    let is_simple = !text.contains(['&', '\'', '\n', '!']) && !text.contains("impl ");
    is_simple && signature.asyncness.is_none()
}

fn get_source_text(node: &impl Spanned) -> String {
    node.span().source_text().unwrap_or_default()
}

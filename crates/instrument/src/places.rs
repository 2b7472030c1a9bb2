//! Finds the variables and fields that a pattern binds or an expression assigns.

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Member, Pat, PatIdent, UnOp};

pub fn list_bound_names(pattern: &Pat) -> Vec<String> {
    let mut collector = NameCollector(Vec::new());
    collector.visit_pat(pattern);
    collector.0
}

struct NameCollector(Vec<String>);

impl Visit<'_> for NameCollector {
    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        let name = pattern.ident.to_string();
        // A capitalized name such as `None` is a variant or a constant.
        if !name.starts_with(char::is_uppercase) && !self.0.contains(&name) {
            self.0.push(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

/// Returns the names that `condition` binds last. An earlier `let` of a chain is omitted, because
/// a later operand can move its value.
pub fn list_condition_names(condition: &Expr) -> Vec<String> {
    match condition {
        Expr::Let(binding) => list_bound_names(&binding.pat),
        Expr::Binary(chain) if matches!(chain.op, BinOp::And(_)) => {
            list_condition_names(&chain.right)
        }
        _ => Vec::new(),
    }
}

/// Returns the source text of the place that `expression` assigns, if evaluating it again has no
/// side effect. For `cells[index] = value`, that is `cells`.
pub fn find_assigned_place(expression: &Expr) -> Option<String> {
    use BinOp::*;
    let mut target = match expression {
        Expr::Assign(assignment) => &*assignment.left,
        Expr::Binary(operation) => match operation.op {
            AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_)
            | BitXorAssign(_) | BitAndAssign(_) | BitOrAssign(_) | ShlAssign(_) | ShrAssign(_) => {
                &*operation.left
            }
            _ => return None,
        },
        _ => return None,
    };
    while let Expr::Index(element) = target {
        target = &element.expr;
    }
    match target {
        Expr::Unary(operation) if matches!(operation.op, UnOp::Deref(_)) => {
            Some(format!("*{}", format_field_path(&operation.expr)?))
        }
        _ => format_field_path(target),
    }
}

fn format_field_path(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Path(path) => Some(path.path.get_ident()?.to_string()),
        Expr::Field(field) => {
            let base = format_field_path(&field.base)?;
            Some(match &field.member {
                Member::Named(name) => format!("{base}.{name}"),
                Member::Unnamed(position) => format!("{base}.{}", position.index),
            })
        }
        _ => None,
    }
}

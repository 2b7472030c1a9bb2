//! Lists the numbers that a file can compare a coordinate with.

use syn::visit::{self, Visit};
use syn::{BinOp, ExprBinary, ExprRange, File, ItemConst, Lit};

#[derive(Default)]
struct NumberCollector {
    numbers: Vec<f64>,
    /// The number of comparisons, ranges and constants around the current node.
    depth: usize,
}

pub fn list_compared_numbers(file: &File) -> Vec<f64> {
    let mut collector = NumberCollector::default();
    collector.visit_file(file);
    collector.numbers
}

impl NumberCollector {
    fn collect_numbers(&mut self, visit: impl FnOnce(&mut Self)) {
        self.depth += 1;
        visit(self);
        self.depth -= 1;
    }
}

impl Visit<'_> for NumberCollector {
    fn visit_expr_binary(&mut self, node: &ExprBinary) {
        if matches!(node.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)) {
            self.collect_numbers(|this| visit::visit_expr_binary(this, node));
        } else {
            visit::visit_expr_binary(self, node);
        }
    }

    fn visit_expr_range(&mut self, node: &ExprRange) {
        self.collect_numbers(|this| visit::visit_expr_range(this, node));
    }

    fn visit_item_const(&mut self, node: &ItemConst) {
        self.collect_numbers(|this| visit::visit_item_const(this, node));
    }

    fn visit_lit(&mut self, literal: &Lit) {
        let number: Option<f64> = match literal {
            Lit::Float(number) => number.base10_parse().ok(),
            Lit::Int(number) => number.base10_parse().ok(),
            _ => None,
        };
        self.numbers.extend(number.filter(|number| self.depth > 0 && number.is_finite()));
    }
}

//! Grades a lecture's clicks with the same analysis as `check`. That takes seconds, so it runs in a
//! background thread.

use std::cell::LazyCell;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use engine::game::rules::Rule;

use crate::analysis::announcement::MessageIndex;
use crate::grading::window::grader::{WindowAnalysis, analyze_solution};
use crate::grading::window::rule_checker::Findings;
use crate::grading::window::shrinker::{Shrinker, check_announcement};
use crate::grading::window::violation::Violation;
use crate::lecture::history::ClickGrade;
use crate::runner::source::SolutionSource;

pub struct ClickGrader {
    jobs: Sender<(Findings, Weak<OnceLock<ClickGrade>>)>,
}

impl ClickGrader {
    pub fn new(source: SolutionSource) -> ClickGrader {
        let (jobs, receiver) = mpsc::channel();
        let grader = ClickGrader { jobs };
        let run_jobs = move || {
            let analysis = LazyCell::new(|| analyze_solution(&source));
            for (mut findings, grade) in receiver {
                // The click can have been undone meanwhile.
                let Some(grade) = grade.upgrade() else { continue };
                check_announcement(&mut findings, &analysis.message_index);
                let violation = attribute_violations(&findings, &source, &analysis);
                grade.set(ClickGrade { violation, ..to_provisional_grade(&findings) }).ok();
            }
        };
        piston_window::affinity::run_unpinned(|| thread::spawn(run_jobs));
        grader
    }

    /// The result is set immediately, unless `findings` needs the full analysis.
    pub fn grade_click(&self, findings: Findings) -> Arc<OnceLock<ClickGrade>> {
        // An unambiguous and correct announcement needs no comparison with other games.
        let mut isolated = findings.clone();
        check_announcement(&mut isolated, &MessageIndex::default());
        if isolated.violations.is_empty()
            && isolated.inconclusive_reasons.len() == findings.inconclusive_reasons.len()
        {
            return Arc::new(to_provisional_grade(&findings).into());
        }
        let grade = Arc::default();
        self.jobs.send((findings, Arc::downgrade(&grade))).ok();
        grade
    }
}

fn to_provisional_grade(findings: &Findings) -> ClickGrade {
    let inconclusive_rule = findings.inconclusive_reasons.first().map(|(rule, _)| *rule);
    ClickGrade { violation: None, inconclusive_rule }
}

fn attribute_violations(
    findings: &Findings,
    source: &SolutionSource,
    analysis: &WindowAnalysis,
) -> Option<(Rule, String)> {
    let message_index = &analysis.message_index;
    let mut shrinker =
        Shrinker { source, message_index, trusts_reset: false, sessions: Vec::new() };
    let attribute = |violation: &Violation| shrinker.attribute_violation(violation.clone());
    let mut violations: Vec<Violation> = findings.violations.iter().map(attribute).collect();
    violations.retain(|violation| !violation.is_permitted());
    for violation in &mut violations {
        violation.rule = analysis.get_attributed_rule(violation);
    }
    let first = violations.first()?;
    let mut description = first.describe_actual();
    for other in violations.iter().filter(|other| other.rule != first.rule) {
        description +=
            &format!("; and rule {}: {}", other.rule.get_letter(), other.describe_actual());
    }
    Some((first.rule, description))
}

//! A directory `submission_ID` for each submission. `submission_metadata.yml` has the names.

use std::fs;

use yaml_rust2::{Yaml, YamlLoader};

use super::{ParsedName, SubmittedName};
use crate::submission::entry::Entry;

const METADATA_NAME: &str = "submission_metadata.yml";

pub fn parse_names(entries: &[Entry]) -> Vec<ParsedName> {
    let metadata_files = entries.iter().filter(|entry| entry.name == METADATA_NAME);
    let parse_file =
        |entry: &Entry| YamlLoader::load_from_str(&fs::read_to_string(&entry.path).ok()?).ok();
    let documents: Vec<Yaml> = metadata_files.filter_map(parse_file).flatten().collect();
    let classify = |entry: &Entry| match entry.name.as_str() {
        METADATA_NAME => ParsedName::Index,
        name => {
            documents.iter().find_map(|document| parse_submission(name, &document[name])).into()
        }
    };
    entries.iter().map(classify).collect()
}

/// A group's submission has several submitters.
fn parse_submission(directory_name: &str, metadata: &Yaml) -> Option<SubmittedName> {
    let number = directory_name.strip_prefix("submission_")?;
    let submitters = metadata[":submitters"].as_vec()?;
    let join_field = |field: &str| {
        let to_text = |submitter: &Yaml| match &submitter[field] {
            Yaml::Integer(number) => Some(number.to_string()),
            value => value.as_str().filter(|text| !text.is_empty()).map(String::from),
        };
        let values: Vec<String> = submitters.iter().filter_map(to_text).collect();
        (!values.is_empty()).then(|| values.join(", "))
    };
    Some(SubmittedName {
        student: join_field(":name").unwrap_or(directory_name.into()),
        id: join_field(":sid").unwrap_or_default(),
        key: join_field(":email").or(join_field(":sid")).unwrap_or(directory_name.into()),
        attempt: directory_name.into(),
        order: format!("{number:0>20}"),
        ..SubmittedName::default()
    })
}

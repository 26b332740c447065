//! What the tool or one of its extensions says of a rule, or of a kind of notification (3.52 and 3.54).

use serde_json::Value;

use super::{list, number};

pub(super) struct Descriptor<'a> {
    /// As the result or the notification gives it. It may go on after the descriptor's own, as in `RULE/part`.
    given_id: Option<&'a str>,
    /// The driver or an extension. It is null if the reference leads nowhere.
    component: &'a Value,
    /// A tool need not describe its rules.
    object: Option<&'a Value>,
}

impl<'a> Descriptor<'a> {
    pub fn of_result(run: &'a Value, result: &'a Value) -> Self {
        let reference = &result["rule"];
        let id = result["ruleId"].as_str().or(reference["id"].as_str());
        let index = number(&reference["index"]).or(number(&result["ruleIndex"]));
        Self::look_up(run, "rules", reference, id, index)
    }

    pub fn of_notification(run: &'a Value, reference: &'a Value) -> Self {
        Self::look_up(run, "notifications", reference, reference["id"].as_str(), number(&reference["index"]))
    }

    pub fn id(&self) -> Option<&'a str> {
        self.given_id.or_else(|| self.object?["id"].as_str())
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.component, other.component) && self.id().is_some() && self.id() == other.id()
    }

    pub fn default_level(&self) -> Option<&'a str> {
        self.object?["defaultConfiguration"]["level"].as_str()
    }

    /// The descriptor's own message with this id, or else its component's (3.11.7).
    pub fn message_string(&self, id: &str) -> Option<&'a str> {
        let own = self.object.and_then(|object| object["messageStrings"][id]["text"].as_str());
        own.or(self.component["globalMessageStrings"][id]["text"].as_str())
    }

    fn look_up(
        run: &'a Value,
        kind: &str,
        reference: &Value,
        given_id: Option<&'a str>,
        index: Option<usize>,
    ) -> Self {
        let component = component(&run["tool"], &reference["toolComponent"]);
        let all = list(&component[kind]);
        let object = match (index, reference["guid"].as_str(), given_id) {
            (Some(index), ..) => all.get(index),
            (None, Some(guid), _) => all.iter().find(|object| has_guid(object, guid)),
            // The standard asks for an index or a guid here, but many tools give only the id.
            (None, None, Some(id)) => with_id(all, id).or_else(|| with_id(all, id.rsplit_once('/')?.0)),
            (None, None, None) => None,
        };
        Self { given_id, component, object }
    }
}

fn component<'a>(tool: &'a Value, reference: &Value) -> &'a Value {
    match (number(&reference["index"]), reference["guid"].as_str()) {
        (Some(index), _) => &tool["extensions"][index],
        (None, Some(guid)) => {
            let mut all = list(&tool["extensions"]).iter().chain([&tool["driver"]]);
            all.find(|component| has_guid(component, guid)).unwrap_or(&Value::Null)
        }
        (None, None) => &tool["driver"],
    }
}

fn with_id<'a>(all: &'a [Value], id: &str) -> Option<&'a Value> {
    all.iter().find(|object| object["id"] == id)
}

fn has_guid(object: &Value, guid: &str) -> bool {
    object["guid"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(guid))
}

//! `pom.xml`, as far as it names its artifact and the versions of others.

use roxmltree::{Document, Node};

use crate::distribution::{Distribution, Ecosystem, Required};

/// `None` if `text` is not XML.
pub(in crate::languages) fn read_pom(text: &str) -> Option<Distribution> {
    let document = Document::parse(text).ok()?;
    let project = document.root_element();
    let inherited = |name| text_of(project, name).or(text_of(child(project, "parent")?, name));
    let group = inherited("groupId").unwrap_or_default();
    let artifact = text_of(project, "artifactId").unwrap_or_default();
    let mut distribution = Distribution::new(Ecosystem::Maven, &format!("{group}:{artifact}"));
    distribution.version = inherited("version").unwrap_or_default().to_owned();
    let variables = &mut distribution.variables;
    variables.insert("project.version".to_owned(), distribution.version.clone());
    let properties = child(project, "properties");
    for property in properties.iter().flat_map(Node::children) {
        if property.is_element() {
            let value = property.text().unwrap_or_default().trim();
            variables.insert(property.tag_name().name().to_owned(), value.to_owned());
        }
    }
    for dependency in project.descendants() {
        if dependency.has_tag_name("dependency")
            && let Some(other_group) = text_of(dependency, "groupId")
            && let Some(artifact) = text_of(dependency, "artifactId")
            && let Some(version) = text_of(dependency, "version")
        {
            let other_group = other_group.replace("${project.groupId}", group);
            let required = Required::Versions(version.to_owned());
            distribution.require(&format!("{other_group}:{artifact}"), required);
        }
    }
    Some(distribution)
}

fn child<'a, 't>(parent: Node<'a, 't>, name: &str) -> Option<Node<'a, 't>> {
    parent.children().find(|child| child.has_tag_name(name))
}

fn text_of<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(parent, name)?.text().map(str::trim)
}

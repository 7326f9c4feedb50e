//! The names of tags and components.

/// The elements of HTML and SVG. No component is looked for under these names.
const NATIVE_TAGS: &str = "a abbr address animate animateMotion animateTransform area article aside \
    audio b base bdi bdo blockquote body br button canvas caption circle cite clipPath code col \
    colgroup data datalist dd defs del desc details dfn dialog div dl dt ellipse em embed feBlend \
    feColorMatrix feComposite feFlood feGaussianBlur feOffset fieldset figcaption figure filter \
    footer foreignObject form g h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img \
    input ins kbd label legend li line linearGradient link main map mark marker mask math menu meta \
    meter nav noscript object ol optgroup option output p path pattern picture polygon polyline pre \
    progress q radialGradient rect rp rt ruby s samp script search section select slot small source \
    span stop strong style sub summary sup svg symbol table tbody td template text textPath \
    textarea tfoot th thead time title tr track tspan u ul use var video view wbr";

pub(super) fn is_native_tag(name: &str) -> bool {
    NATIVE_TAGS.split(' ').any(|tag| tag == name)
}

/// `MyButton` for `my-button`.
pub(in crate::languages) fn pascal_case(name: &str) -> String {
    let mut joined = String::new();
    for word in name.split(|character: char| !character.is_alphanumeric()) {
        let mut characters = word.chars();
        joined.extend(characters.next().into_iter().flat_map(char::to_uppercase));
        joined.extend(characters);
    }
    joined
}

pub(super) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_name_part)
}

/// Whether `text` is a name, or names with dots between them.
pub(super) fn is_path(text: &str) -> bool {
    text.split('.').all(is_name)
}

/// The name that `text` starts with, and the rest.
pub(super) fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|character| !is_name_part(character));
    text.split_at(end.unwrap_or(text.len()))
}

//! What an expression is known to be, as far as routes and requests go.

use graph::Name;
use graph::routes::{METHODS, UNKNOWN_PART, group_length};

use crate::caps::lossless::{LONGEST_URL_PIECE, MOST_URL_PIECES};
use crate::facts::ExprId;
use crate::syntax::Node;

#[derive(Clone, Default)]
pub(super) enum Value<'t> {
    #[default]
    Unknown,
    Text(Text<'t>),
    Items(Vec<Argument<'t>>),
    /// A function that is written in place.
    Closure,
    Router(Box<Router<'t>>),
    /// The routes that a call has added, by their positions.
    Routes(std::ops::Range<usize>),
    /// Handlers with their methods, as `get(a).post(b)` gives.
    Handlers(Vec<(&'static str, Node<'t>)>),
    /// A router or module that is about to be mounted, and the prefix that it asks for.
    Included(Included, Text<'t>),
    /// An HTTP client, with its base URL.
    Client(Text<'t>),
    /// A request that has its method, and is yet to get its URL.
    Building(&'static str),
    /// The URL that a framework has made from a route's name.
    NamedUrl,
}

/// What a mount can mount.
#[derive(Clone)]
pub(super) enum Included {
    /// A router that this file makes, by its position.
    Own(usize),
    /// Whatever an expression means, and what the mount is filed under.
    Other(ExprId, Name),
    /// Routes that are written inside the mount itself.
    Inline,
}

impl Included {
    pub fn expr(expr: ExprId) -> Self {
        Self::Other(expr, Name::default())
    }
}

/// What a call gives, and the router that its closures add routes to.
pub(super) type Outcome<'t> = (Value<'t>, Option<Router<'t>>);

#[derive(Clone)]
pub(super) struct Argument<'t> {
    pub key: Option<&'t str>,
    pub node: Node<'t>,
    pub value: Value<'t>,
}

/// A place where routes can be added.
#[derive(Clone)]
pub(super) struct Router<'t> {
    pub base: Base,
    /// What the groups on the way from `base` put before a path.
    pub prefix: Text<'t>,
    /// Whether `prefix` is a whole path, so that a route needs only its handler.
    pub has_path: bool,
    pub methods: Vec<&'static str>,
    /// The class whose methods a handler's name means.
    pub controller: Option<ExprId>,
    /// The modules in which controllers are looked for.
    pub modules: Vec<Name>,
    pub name_prefix: String,
    /// Inside a resource of Rails: the paths of its collection and of one member.
    pub resource: Option<(Text<'t>, Text<'t>)>,
}

#[derive(Clone)]
pub(super) enum Base {
    /// A router that this file makes, by its position.
    Own(usize),
    /// What may stand for a router that is made elsewhere.
    Other(Vec<ExprId>),
}

impl Router<'_> {
    pub fn on(base: Base) -> Self {
        Self {
            base,
            prefix: Text::default(),
            has_path: false,
            methods: Vec::new(),
            controller: None,
            modules: Vec::new(),
            name_prefix: String::new(),
            resource: None,
        }
    }
}

impl<'t> From<Router<'t>> for Value<'t> {
    fn from(router: Router<'t>) -> Self {
        Self::Router(Box::new(router))
    }
}

/// A string, of which some parts may be names or be unknown.
#[derive(Clone, Default)]
pub(super) struct Text<'t>(pub Vec<Piece<'t>>);

#[derive(Clone)]
pub(super) enum Piece<'t> {
    Literal(Name),
    Value(Node<'t>),
}

impl<'t> Text<'t> {
    pub fn literal(text: &str) -> Self {
        let mut made = Self::default();
        made.push_literal(text);
        made
    }

    pub fn push_literal(&mut self, text: &str) {
        let kept = if text.len() > LONGEST_URL_PIECE {
            UNKNOWN_PART
        } else {
            text
        };
        if !kept.is_empty() {
            self.push(Piece::Literal(kept.into()));
        }
    }

    fn push(&mut self, piece: Piece<'t>) {
        match self.0.get_mut(MOST_URL_PIECES) {
            Some(last) => *last = Piece::Literal(UNKNOWN_PART.into()),
            None => self.0.push(piece),
        }
    }

    /// Adds `value`, which is that of `node`.
    pub fn push_value(&mut self, node: Node<'t>, value: Value<'t>) {
        match value {
            Value::Text(text) => self.append(text),
            _ => self.push(Piece::Value(node)),
        }
    }

    pub fn append(&mut self, other: Self) {
        for piece in other.0 {
            self.push(piece);
        }
    }

    /// This path, and `rest` below it.
    pub fn join(&self, rest: &Self) -> Self {
        let mut joined = self.clone();
        if !rest.0.is_empty() {
            joined.push_literal("/");
            joined.append(rest.clone());
        }
        joined
    }

    pub fn is_literal(&self) -> bool {
        self.0
            .iter()
            .all(|piece| matches!(piece, Piece::Literal(_)))
    }

    /// As it is known in this file, with a mark for each other part.
    pub fn shown(&self) -> String {
        let mut shown = String::new();
        for piece in &self.0 {
            shown += match piece {
                Piece::Literal(literal) => literal,
                Piece::Value(_) => UNKNOWN_PART,
            };
        }
        shown
    }

    /// Rewrites each literal piece.
    pub fn map_literals(&self, rewrite: impl Fn(&str) -> String) -> Self {
        let map_piece = |piece: &Piece<'t>| match piece {
            Piece::Literal(literal) => Piece::Literal(rewrite(literal).into()),
            Piece::Value(_) => piece.clone(),
        };
        Self(self.0.iter().map(map_piece).collect())
    }

    pub fn without_last_slash(mut self) -> Self {
        if let Some(Piece::Literal(last)) = self.0.pop_if(|last| matches!(last, Piece::Literal(_)))
        {
            let kept = last.trim_end_matches('/');
            if kept.is_empty() {
                return self.without_last_slash();
            }
            self.push_literal(kept);
        }
        self
    }

    /// A path of Rails without the parts in parentheses, which are optional.
    pub fn without_optional_parts(&self) -> Self {
        let required = self.map_literals(|literal| with_groups(literal, |_| String::new()));
        required.without_last_slash()
    }

    /// Takes a method such as `GET` from before the path, where Go's patterns have it.
    pub fn take_method(&mut self) -> Option<&'static str> {
        let Some(Piece::Literal(first)) = self.0.first_mut() else {
            return None;
        };
        let (written, path) = first.split_once(' ')?;
        let method = method_named(written)?;
        *first = path.trim_start().into();
        Some(method)
    }
}

/// `pattern` with each group in parentheses replaced by what `rewrite` makes of its inside.
pub(super) fn with_groups(pattern: &str, rewrite: impl Fn(&str) -> String) -> String {
    let mut path = String::new();
    let mut rest = pattern;
    while let Some(start) = rest.find('(')
        && let Some(length) = group_length(&rest[start..], '(', ')')
    {
        path += &rest[..start];
        path += &rewrite(&rest[start + 1..start + length - 1]);
        rest = &rest[start + length..];
    }
    path + rest
}

/// The method that `name` is, in any case.
pub(super) fn method_named(name: &str) -> Option<&'static str> {
    let name = if name == "all" { "any" } else { name };
    let mut methods = METHODS.into_iter();
    methods.find(|method| method.eq_ignore_ascii_case(name))
}

impl<'t> Argument<'t> {
    /// As a string, which is one unknown part unless it is written as one.
    pub fn text(&self) -> Text<'t> {
        let mut text = Text::default();
        text.push_value(self.node, self.value.clone());
        text
    }

    /// The same for each of its items, if it is a list.
    pub fn texts(&self) -> Vec<Text<'t>> {
        self.each().iter().map(Self::text).collect()
    }

    pub fn has_key(&self, keys: &[&str]) -> bool {
        self.key.is_some_and(|key| keys.contains(&key))
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.value, Value::Closure)
    }

    /// Itself, or its items if it is a list.
    pub fn each(&self) -> &[Self] {
        match &self.value {
            Value::Items(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn literal(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) if text.is_literal() => Some(text.shown()),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::Text(_))
    }

    /// The method that it names, as `"post"`, `HttpMethod.Post` and `http.MethodPost` do.
    pub fn method(&self) -> Option<&'static str> {
        if let Some(literal) = self.literal() {
            return method_named(&literal);
        }
        let written = self.node.text();
        let last_name = written.rsplit(['.', ':']).next().unwrap_or_default();
        let method = method_named(last_name.strip_prefix("Method").unwrap_or(last_name))?;
        (written.contains("Method") || written == method).then_some(method)
    }

    pub fn methods(&self) -> Vec<&'static str> {
        self.each().iter().filter_map(Self::method).collect()
    }
}

/// A call whose receiver and arguments have been read.
pub(super) struct Invocation<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    pub receiver: Option<Argument<'t>>,
    pub arguments: Vec<Argument<'t>>,
    pub is_decorator: bool,
}

impl<'t> Invocation<'t> {
    pub fn positional(&self) -> impl DoubleEndedIterator<Item = &Argument<'t>> {
        self.arguments.iter().filter(|given| given.key.is_none())
    }

    /// The argument with one of `keys`, or such an entry of a map among the arguments.
    pub fn option(&self, keys: &[&str]) -> Option<&Argument<'t>> {
        let entries = self.positional().flat_map(Argument::each);
        let mut all = self.arguments.iter().chain(entries);
        all.find(|given| given.has_key(keys))
    }

    pub fn literal_option(&self, keys: &[&str]) -> Option<String> {
        self.option(keys)?.literal()
    }

    /// The HTTP methods that its arguments name.
    pub fn named_methods(&self) -> Vec<&'static str> {
        self.positional().filter_map(Argument::method).collect()
    }

    /// Whether it is made on what another call gives.
    pub fn is_chained(&self) -> bool {
        let receiver = self.receiver.as_ref();
        receiver.is_some_and(|receiver| receiver.node.text().ends_with(')'))
    }

    pub fn receiver_value(&self) -> Option<&Value<'t>> {
        Some(&self.receiver.as_ref()?.value)
    }
}

//! Ways to state a fact about a type that the compiler then checks.

/// Stands for a value of type `T`, in code that is compiled but never run.
pub fn any<T>() -> T {
    unreachable!("this code only has to compile")
}

/// Checks that a type implements each of the traits.
macro_rules! implements {
    ($type:ty: $($bound:path),+ $(,)?) => {{
        fn check<Checked: $($bound +)+>() {}
        check::<$type>();
    }};
}

/// Checks that an enum has each of these variants, and that they have no fields.
macro_rules! unit_variants {
    ($type:ty: $($variant:ident),+ $(,)?) => {
        $(let _: $type = <$type>::$variant;)+
    };
}

/// Checks that a variant has these fields with these types. It may have others too.
macro_rules! variant_fields {
    ($($segment:ident)::+ { $($field:ident: $type:ty),+ $(,)? }) => {
        if let $($segment)::+ { $($field,)+ .. } = $crate::checks::any() {
            $(let _: $type = $field;)+
        }
    };
}

pub(crate) use {implements, unit_variants, variant_fields};

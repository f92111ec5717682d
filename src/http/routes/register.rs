//! Registering a handler together with its entry in the OpenAPI document.
//!
//! The schema of a JSON answer is taken from the handler's return type, so the two cannot differ.

use axum::{http::StatusCode, response::Response};
use utoipa::{
    ToSchema,
    openapi::{Content, HeaderBuilder, Paths, Ref, RefOr, Schema},
};
use utoipa_axum::router::UtoipaMethodRouter;

use crate::{
    http::answer::{JSON, Stored, Streamed, Tagged},
    referee::{Result, Written},
};

type NamedSchemas = Vec<(String, RefOr<Schema>)>;

/// One handler's route and spec entry.
macro_rules! route {
    ($($handler:ident)::+) => {
        $crate::http::routes::register::with_answer(utoipa_axum::routes!($($handler)::+), $($handler)::+)
    };
}
pub(super) use route;

/// What a handler answers with.
pub(super) trait Answer {
    const IS_TAGGED: bool = false;

    /// Adds the schemas of its JSON, and names the outermost. An answer of any other kind has
    /// none, and its route describes it.
    fn schema(_schemas: &mut NamedSchemas) -> Option<String> {
        None
    }
}

impl Answer for Response {}

impl Answer for StatusCode {}

impl<T: ToSchema> Answer for Written<T> {
    fn schema(schemas: &mut NamedSchemas) -> Option<String> {
        schemas.push((T::name().into(), T::schema()));
        T::schemas(schemas);
        Some(T::name().into())
    }
}

impl<T: ToSchema> Answer for Stored<T> {
    fn schema(schemas: &mut NamedSchemas) -> Option<String> {
        Written::<T>::schema(schemas)
    }
}

impl<T: ToSchema> Answer for Streamed<T> {
    fn schema(schemas: &mut NamedSchemas) -> Option<String> {
        Written::<T>::schema(schemas)
    }
}

impl<A: Answer> Answer for Tagged<A> {
    const IS_TAGGED: bool = true;

    fn schema(schemas: &mut NamedSchemas) -> Option<String> {
        A::schema(schemas)
    }
}

impl<A: Answer> Answer for (StatusCode, A) {
    fn schema(schemas: &mut NamedSchemas) -> Option<String> {
        A::schema(schemas)
    }
}

/// An async function that takes `Extractors`.
pub(super) trait Handler<Extractors> {
    type Answer: Answer;
}

macro_rules! handlers {
    ($(($($extractor:ident),*))*) => {$(
        impl<F, Output, A: Answer, $($extractor),*> Handler<($($extractor,)*)> for F
        where
            F: FnOnce($($extractor),*) -> Output,
            Output: Future<Output = Result<A>>,
        {
            type Answer = A;
        }
    )*};
}
handlers!(()(E1)(E1, E2)(E1, E2, E3)(E1, E2, E3, E4));

/// Gives each of the route's successful responses the schema of what `H` answers with.
pub(super) fn with_answer<S, E, H: Handler<E>>(
    mut route: UtoipaMethodRouter<S>,
    _handler: H,
) -> UtoipaMethodRouter<S> {
    declare_json(H::Answer::schema(&mut route.0), H::Answer::IS_TAGGED, &mut route.1);
    route
}

fn declare_json(schema: Option<String>, is_tagged: bool, paths: &mut Paths) {
    let Some(schema) = schema else { return };
    let operations = paths.paths.values_mut().flat_map(|path| {
        [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete]
    });
    for (status, response) in
        operations.flatten().flat_map(|operation| &mut operation.responses.responses)
    {
        if let (true, RefOr::T(response)) = (status.starts_with('2'), response) {
            response
                .content
                .insert(JSON.into(), Content::new(Some(Ref::from_schema_name(&schema))).into());
            if is_tagged {
                let tag =
                    HeaderBuilder::new().description(Some("For `If-Match` on a later write."));
                response.headers.insert("ETag".into(), tag.build().into());
            }
        }
    }
}

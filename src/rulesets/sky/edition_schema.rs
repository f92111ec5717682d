//! Cuts the shared wire types down to one edition, so that its spec holds only what it has.

use std::{borrow::Cow, marker::PhantomData, ops::Deref};

use serde::{Deserialize, Serialize};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{Object, ObjectBuilder, OneOf, RefOr, Schema, Type},
};

use super::{action::Action, catalog::Verb, edition::Edition, sheet::Sheet};

/// A `T` as the edition `E` has it on the wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ForEdition<E, T> {
    pub inner: T,
    #[serde(skip)]
    edition: PhantomData<E>,
}

impl<E, T> From<T> for ForEdition<E, T> {
    fn from(inner: T) -> Self {
        Self { inner, edition: PhantomData }
    }
}

impl<E, T> Deref for ForEdition<E, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

/// A struct with the fields of both editions.
pub trait Pattern: ToSchema {
    /// What follows the edition's prefix in the name of the schema.
    const NAME: &'static str;

    fn cut<E: Edition>(whole: Object) -> Schema;
}

impl<E: Edition, T: Pattern> PartialSchema for ForEdition<E, T> {
    fn schema() -> RefOr<Schema> {
        match T::schema() {
            RefOr::T(Schema::Object(whole)) => T::cut::<E>(whole).into(),
            other => other,
        }
    }
}

impl<E: Edition, T: Pattern> ToSchema for ForEdition<E, T> {
    fn name() -> Cow<'static, str> {
        format!("{}{}", E::INFO.prefix, T::NAME).into()
    }

    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        T::schemas(schemas);
    }
}

impl Pattern for Sheet {
    const NAME: &'static str = "Sheet";

    fn cut<E: Edition>(mut whole: Object) -> Schema {
        whole.properties.retain(|field, _| field == E::GUARD || !Self::GUARDS.contains(&&**field));
        whole.required.push(E::GUARD.into());
        Schema::Object(whole)
    }
}

impl Pattern for Action {
    const NAME: &'static str = "Action";

    fn cut<E: Edition>(whole: Object) -> Schema {
        let mut union = OneOf::new();
        union.items = Verb::all::<E>().map(|verb| variant::<E>(verb, &whole)).collect();
        union.description = Some(format!("The actions of {}.", E::INFO.name));
        Schema::OneOf(union)
    }
}

/// The schema of one type of action: its tag, and the fields that it takes.
fn variant<E: Edition>(verb: Verb, whole: &Object) -> RefOr<Schema> {
    let tag = ObjectBuilder::new().schema_type(Type::String).enum_values(Some([verb.name()]));
    let mut object = ObjectBuilder::new()
        .description(Some(verb.summary::<E>()))
        .property("type", tag)
        .required("type")
        .build();
    for (field, required) in verb.fields() {
        object.properties.extend(whole.properties.get(field).map(|s| (field.into(), s.clone())));
        object.required.extend(required.then(|| field.into()));
    }
    Schema::Object(object).into()
}

//! Statements in the SQL that both databases share, and transactions made of them.

use std::{borrow::Cow, fmt::Write};

use sqlx::{Arguments, AssertSqlSafe, Database, Encode, SqlSafeStr, SqlStr, Type, query::Query};

enum Arg<'a> {
    Int(i64),
    Text(&'a str),
    Bytes(Option<&'a [u8]>),
}

/// SQL and its arguments. The text is built from literals alone, so no input can reach it.
pub(super) struct Statement<'a> {
    sql: Cow<'static, str>,
    args: Vec<Arg<'a>>,
    /// Whether the transaction is abandoned when this touches no row.
    pub required: bool,
}

impl<'a> Statement<'a> {
    pub fn new(sql: &'static str) -> Self {
        Self { sql: sql.into(), args: Vec::new(), required: false }
    }

    pub fn int(self, value: i64) -> Self {
        self.arg(Arg::Int(value))
    }

    pub fn text(self, value: &'a str) -> Self {
        self.arg(Arg::Text(value))
    }

    pub fn bytes(self, value: impl Into<Option<&'a [u8]>>) -> Self {
        self.arg(Arg::Bytes(value.into()))
    }

    fn arg(mut self, arg: Arg<'a>) -> Self {
        self.args.push(arg);
        self
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Adds more SQL.
    pub fn then(mut self, sql: &'static str) -> Self {
        self.sql.to_mut().push_str(sql);
        self
    }

    /// Adds more SQL, and a placeholder for the argument that is given next.
    pub fn then_arg(self, sql: &'static str) -> Self {
        let mut statement = self.then(sql);
        let _ = write!(statement.sql.to_mut(), "${}", statement.args.len() + 1);
        statement
    }

    /// Adds a `VALUES` list, with one row for each item, each filled in by `row`.
    pub fn values<T>(
        self,
        items: impl IntoIterator<Item = T>,
        row: impl Fn(Self, T) -> Self,
    ) -> Self {
        items.into_iter().enumerate().fold(self, |statement, (index, item)| {
            row(statement.then(if index == 0 { " VALUES (" } else { ", (" }), item).then(")")
        })
    }

    fn sql(&self) -> SqlStr {
        match &self.sql {
            Cow::Borrowed(literal) => literal.into_sql_str(),
            Cow::Owned(built) => AssertSqlSafe(built.as_str()).into_sql_str(),
        }
    }

    pub fn query<DB: Database>(&self) -> sqlx::Result<Query<'static, DB, DB::Arguments>>
    where
        DB::Arguments: sqlx::IntoArguments<DB>,
        i64: Encode<'a, DB> + Type<DB>,
        &'a str: Encode<'a, DB> + Type<DB>,
        Option<&'a [u8]>: Encode<'a, DB> + Type<DB>,
    {
        let mut arguments = DB::Arguments::default();
        for arg in &self.args {
            match *arg {
                Arg::Int(value) => arguments.add(value),
                Arg::Text(value) => arguments.add(value),
                Arg::Bytes(value) => arguments.add(value),
            }
            .map_err(sqlx::Error::Encode)?;
        }
        Ok(sqlx::query_with(self.sql(), arguments))
    }
}

/// A write other than an append: several statements that commit together.
#[derive(Default)]
pub(crate) struct Change<'a>(pub(super) Vec<Statement<'a>>);

impl Change<'_> {
    pub fn and(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }

    /// About how much it writes.
    pub fn bytes(&self) -> usize {
        let size = |arg: &Arg| if let Arg::Bytes(Some(bytes)) = arg { bytes.len() } else { 0 };
        self.0.iter().flat_map(|statement| &statement.args).map(size).sum()
    }
}

//! A project's IndexedDB database: one store of chunks by hash, one of JSON records by key.

use alidade_agent::Records;
use alidade_message::{Error, Result, error};
use alidade_project::gather;
use indexed_db_futures::error::{Error as DbError, OpenDbError, UnexpectedDataError};
use indexed_db_futures::{database::Database as Connection, prelude::*, transaction::TransactionMode};
use wasm_bindgen::JsValue;

pub const CHUNKS: &str = "chunks";
pub const RECORDS: &str = "records";

pub struct Database(Connection);

fn failed(cause: DbError) -> Error {
    let is_full = match &cause {
        DbError::DomException(exception) => exception.name() == "QuotaExceededError",
        // Browsers abort a transaction that passes the quota, and the library does not pass the reason on.
        other => matches!(other, DbError::MissingData(UnexpectedDataError::TransactionAborted)),
    };
    if is_full {
        return error!(
            "storage_full",
            "The browser refused to store the project, most likely for lack of space. Your work is still in this tab: save it to a file."
        );
    }
    error!(
        "storage_failed",
        "The browser could not store the project ({cause}). Your work is still in this tab: save it to a file.",
        cause = cause.to_string()
    )
}

impl Database {
    pub async fn open(name: &str) -> Result<Self> {
        let opening =
            Connection::open(format!("alidade:{name}")).with_version(1u8).with_on_upgrade_needed(|_, database| {
                database.create_object_store(CHUNKS).build()?;
                database.create_object_store(RECORDS).build()?;
                Ok(())
            });
        opening.await.map(Database).map_err(|cause| match cause {
            OpenDbError::Base(DbError::DomException(exception)) if exception.name() == "VersionError" => {
                error!(
                    "newer_version",
                    "This project was stored by a newer Alidade. Update to open it; nothing was changed."
                )
            }
            cause => error!(
                "storage_unavailable",
                "The browser does not let Alidade store projects: {cause}",
                cause = cause.to_string()
            ),
        })
    }

    pub fn close(&self) {
        self.0.clone().close();
    }

    pub async fn keys(&self, store: &str) -> Result<Vec<JsValue>> {
        let read = async {
            let transaction = self.0.transaction(store).build()?;
            let keys = transaction.object_store(store)?.get_all_keys::<JsValue>().primitive()?.await?;
            keys.collect::<Result<_, DbError>>()
        };
        read.await.map_err(failed)
    }

    /// A missing key gives `None`.
    pub async fn get(&self, store: &str, keys: &[JsValue]) -> Result<Vec<Option<JsValue>>> {
        let read = async {
            let transaction = self.0.transaction(store).build()?;
            let store = transaction.object_store(store)?;
            let requests = keys.iter().map(|key| store.get::<JsValue, JsValue, _>(key.clone()).primitive());
            let mut values = Vec::new();
            for request in requests.collect::<Result<Vec<_>, DbError>>()? {
                values.push(request.await?);
            }
            Ok(values)
        };
        read.await.map_err(failed)
    }

    pub async fn records(&self) -> Result<Records> {
        let keys = self.keys(RECORDS).await?;
        let texts = self.get(RECORDS, &keys).await?;
        Ok(gather(keys.iter().zip(texts).filter_map(|(key, text)| Some((key.as_string()?, text?.as_string()?)))))
    }

    /// All of it in one transaction. `None` deletes.
    pub async fn write(&self, store: &str, changes: Vec<(JsValue, Option<JsValue>)>) -> Result<()> {
        let write = async {
            let transaction = self.0.transaction(store).with_mode(TransactionMode::Readwrite).build()?;
            let store = transaction.object_store(store)?;
            for (key, value) in changes {
                match value {
                    Some(value) => drop(store.put(value).with_key(key).without_key_type().primitive()?),
                    None => drop(store.delete::<JsValue, _>(key).primitive()?),
                }
            }
            transaction.commit().await
        };
        write.await.map_err(failed)
    }
}

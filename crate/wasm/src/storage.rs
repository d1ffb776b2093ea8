//! The store on the main thread. Its contents are JavaScript's, so a trap in this instance loses none of them.
//! IndexedDB backs it when the project has a name.

use crate::database::{CHUNKS, Database, RECORDS};
use alidade_agent::Records;
use alidade_message::Result;
use alidade_project::{Hash, pieces};
use js_sys::{Array, Map, Set, Uint8Array};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use wasm_bindgen::prelude::*;

/// Writing copies on the main thread, so it goes in portions that each take a few milliseconds.
const PORTION_BYTES: u32 = 4 << 20;

#[wasm_bindgen]
extern "C" {
    /// See `web/src/store.ts`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Store;
    #[wasm_bindgen(method, getter)]
    fn records(this: &Store) -> Map;
    #[wasm_bindgen(method, getter)]
    fn chunks(this: &Store) -> Map;
    #[wasm_bindgen(method, getter)]
    fn unsaved(this: &Store) -> Set;
    #[wasm_bindgen(method, getter)]
    fn fresh(this: &Store) -> Set;
}

pub struct Storage {
    store: Store,
    database: Option<Database>,
    /// Records that IndexedDB does not have yet.
    dirty: RefCell<BTreeMap<String, Option<String>>>,
    /// What the next collection keeps, and how many have been asked for.
    roots: RefCell<Option<Vec<Hash>>>,
    collections: Cell<u32>,
    deletions: Cell<u32>,
}

fn key(hash: Hash) -> JsValue {
    hash.to_string().into()
}

impl Storage {
    /// Also gives the records to start from: the store's own after a trap, else IndexedDB's.
    pub async fn open(store: Store, name: Option<&str>) -> Result<(Self, Records)> {
        let (mut records, mut database, mut dirty) = (Records::new(), None, BTreeMap::new());
        store.records().for_each(&mut |text, key| records.extend(key.as_string().zip(text.as_string())));
        if let Some(name) = name {
            let stored = database.insert(Database::open(name).await?).records().await?;
            if records.is_empty() {
                for (key, text) in stored {
                    store.records().set(&(&key).into(), &(&text).into());
                    records.insert(key, text);
                }
            } else {
                dirty.extend(stored.into_keys().map(|key| (key, None)));
                dirty.extend(records.iter().map(|(key, text)| (key.clone(), Some(text.clone()))));
            }
        }
        Ok((
            Storage {
                store,
                database,
                dirty: dirty.into(),
                roots: None.into(),
                collections: 0.into(),
                deletions: 0.into(),
            },
            records,
        ))
    }

    pub fn is_durable(&self) -> bool {
        self.database.is_some()
    }

    pub fn close(&self) {
        self.database.iter().for_each(Database::close);
    }

    pub fn put(&self, changes: Vec<(String, Option<String>)>) {
        for (key, text) in changes {
            match &text {
                Some(text) => drop(self.store.records().set(&(&key).into(), &text.into())),
                None => _ = self.store.records().delete(&(&key).into()),
            }
            if self.is_durable() {
                self.dirty.borrow_mut().insert(key, text);
            }
        }
    }

    /// Writes the new chunks, and then the records that name them in one transaction.
    pub async fn flush(&self) -> Result<()> {
        let Some(database) = &self.database else { return Ok(()) };
        let records = self.dirty.take();
        let write = async {
            self.flush_chunks(database).await?;
            database
                .write(RECORDS, records.iter().map(|(key, text)| (key.into(), text.as_ref().map(Into::into))).collect())
                .await
        };
        let written = write.await;
        if written.is_err() {
            let newer = self.dirty.replace(records);
            self.dirty.borrow_mut().extend(newer);
        }
        written
    }

    async fn flush_chunks(&self, database: &Database) -> Result<()> {
        let mut unsaved = Array::from(&self.store.unsaved()).to_vec();
        while !unsaved.is_empty() {
            let (mut portion, mut bytes) = (Vec::new(), 0);
            while bytes < PORTION_BYTES
                && let Some(hash) = unsaved.pop()
            {
                let chunk = self.store.chunks().get(&hash);
                bytes += chunk.unchecked_ref::<Uint8Array>().length().max(16 << 10);
                portion.push((hash, Some(chunk)));
            }
            database.write(CHUNKS, portion.clone()).await?;
            for (hash, _) in &portion {
                self.store.unsaved().delete(hash);
            }
        }
        Ok(())
    }

    /// Brings these chunks into the store, as far as they exist.
    pub async fn load(&self, mut hashes: Vec<JsValue>) -> Result<()> {
        hashes.retain(|hash| !self.store.chunks().has(hash));
        if let Some(database) = self.database.as_ref().filter(|_| !hashes.is_empty()) {
            let deletions = self.deletions.get();
            for (hash, chunk) in hashes.iter().zip(database.get(CHUNKS, &hashes).await?) {
                let Some(chunk) = chunk else { continue };
                self.store.chunks().set(hash, &chunk);
                // It may have been deleted from the disk while it was being read.
                if deletions != self.deletions.get() {
                    self.store.unsaved().add(hash);
                }
            }
        }
        Ok(())
    }

    /// Chunks that jobs add from now on are spared too.
    pub fn plan_collection(&self, roots: Vec<Hash>) {
        self.store.fresh().clear();
        self.roots.replace(Some(roots));
        self.collections.set(self.collections.get() + 1);
    }

    pub fn has_collection(&self) -> bool {
        self.roots.borrow().is_some()
    }

    /// Deletes the chunks that nothing names. In any doubt it deletes nothing.
    pub async fn collect(&self) -> Result<()> {
        let (Some(roots), number) = (self.roots.take(), self.collections.get()) else { return Ok(()) };
        self.load(roots.iter().copied().map(key).collect()).await?;
        let mut candidates = match &self.database {
            Some(database) => database.keys(CHUNKS).await?,
            None => Vec::new(),
        };
        if number != self.collections.get() {
            return Ok(());
        }
        let mut live: BTreeSet<Hash> = alidade_project::gather(roots.iter().copied());
        for root in roots {
            let list = self.store.chunks().get(&key(root)).dyn_into::<Uint8Array>().ok().map(|list| list.to_vec());
            let Some(named) = list.filter(|list| Hash::of(list) == root).and_then(|list| pieces(&list)) else {
                return Ok(());
            };
            live.extend(named.iter().map(|piece| piece.hash));
        }
        candidates.extend(Array::from(&self.store.chunks().keys()));
        let is_live = |hash: &JsValue| {
            hash.as_string().and_then(|hash| Hash::parse(&hash)).is_none_or(|hash| live.contains(&hash))
        };
        candidates.retain(|hash| !is_live(hash) && !self.store.fresh().has(hash));
        for hash in &candidates {
            self.store.chunks().delete(hash);
            self.store.unsaved().delete(hash);
        }
        self.deletions.set(self.deletions.get() + 1);
        // Until the records are written, those on disk may name chunks that ours do not.
        match self.database.as_ref().filter(|_| self.dirty.borrow().is_empty()) {
            Some(database) => database.write(CHUNKS, candidates.into_iter().map(|hash| (hash, None)).collect()).await,
            None => Ok(()),
        }
    }
}

//! Values packed into one column, with a checksum of their own: some are kept where pages have none.

use std::borrow::Cow;

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Result, StoreError};

/// Below this many bytes compression costs more than it saves.
const COMPRESS_FROM: usize = 400;
const PLAIN: u8 = 0;
const LZ4: u8 = 1;

/// A packed value: its postcard bytes, perhaps compressed, then the method and a checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob(Vec<u8>);

impl Blob {
    /// Packs `value`.
    pub fn pack<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        let plain = postcard::to_stdvec(value).map_err(|e| StoreError::Failed(e.to_string()))?;
        let (mut bytes, method) = if plain.len() < COMPRESS_FROM {
            (plain, PLAIN)
        } else {
            (lz4_flex::compress_prepend_size(&plain), LZ4)
        };
        bytes.push(method);
        bytes.extend(checksum(&bytes));
        Ok(Self(bytes))
    }

    /// Checks and unpacks the value.
    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T> {
        unpack(&self.0)
    }

    /// The checked postcard bytes, for a value that borrows from them.
    pub(crate) fn open(&self) -> Result<Cow<'_, [u8]>> {
        open(&self.0)
    }

    /// The packed bytes, to keep in a file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// A hash of the packed bytes.
    pub fn hash(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl From<Vec<u8>> for Blob {
    fn from(packed: Vec<u8>) -> Self {
        Self(packed)
    }
}

pub(crate) fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Result<T> {
    decode(&open(packed)?)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| StoreError::Damaged(error.to_string()))
}

fn open(packed: &[u8]) -> Result<Cow<'_, [u8]>> {
    let garbled = || StoreError::Damaged("a record fails its checksum".to_owned());
    let (checked, sum) = packed.split_last_chunk().ok_or_else(garbled)?;
    if checksum(checked) != *sum {
        return Err(garbled());
    }
    match checked.split_last() {
        Some((&PLAIN, bytes)) => Ok(bytes.into()),
        Some((&LZ4, bytes)) => match lz4_flex::decompress_size_prepended(bytes) {
            Ok(plain) => Ok(plain.into()),
            Err(_) => Err(garbled()),
        },
        _ => Err(garbled()),
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

impl ToSql for Blob {
    fn to_sql(&self, assign: Assign<'_>) -> rusqlite::Result<()> {
        self.0.to_sql(assign)
    }
}

impl FromSql for Blob {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Vec::column_result(value).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_garbled_byte_is_damage() {
        for text in ["short".to_owned(), "long ".repeat(200)] {
            let blob = Blob::pack(&text).unwrap();
            assert_eq!(blob.unpack::<String>().unwrap(), text);
            for at in 0..blob.0.len() {
                let mut garbled = blob.clone();
                garbled.0[at] ^= 0x10;
                assert!(matches!(
                    garbled.unpack::<String>(),
                    Err(StoreError::Damaged(_))
                ));
            }
        }
    }
}

"""Writes the Parquet files that DuckDB cannot, with PyArrow: python make_parquet.py"""

import base64

import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe


class OpenKeys(pe.KmsClient):
    """Stores the keys in the file as they are."""

    def wrap_key(self, key, _):
        return base64.b64encode(key)


encryption = pe.CryptoFactory(lambda _: OpenKeys()).file_encryption_properties(
    pe.KmsConnectionConfig(),
    pe.EncryptionConfiguration(footer_key="f", column_keys={"c": ["secret"]}, plaintext_footer=True, double_wrapping=False),
)
pq.write_table(pa.table({"id": [1, 2], "secret": [3, 4]}), "encrypted.parquet", encryption_properties=encryption, store_schema=False)

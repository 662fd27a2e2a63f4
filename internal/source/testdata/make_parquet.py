"""Writes the Parquet files that DuckDB cannot, with PyArrow: python make_parquet.py"""

import base64
from datetime import UTC, datetime

import numpy as np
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

# The rows of first.parquet and later.parquet are equal in each column but id and size.
noon, day = datetime(2024, 2, 29, 12), datetime(2024, 2, 29)
first = {"id": [1], "at": [noon], "day": [day.date()], "point": [{"x": 1, "y": 2}], "half": np.float16([1.5]), "size": [None]}
later = {"id": [2], "at": [noon.replace(tzinfo=UTC)], "day": [day], "point": [{"y": 2, "x": 1}], "half": np.float16([1.5]), "size": np.float32([0.5])}
pq.write_table(pa.table(first), "first.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
pq.write_table(pa.table(later), "later.parquet", store_schema=False)
pq.write_table(pa.table(later | {"size": [0.5]}), "double.parquet", store_schema=False)

halves = np.uint16([0, 0x8000, 0x7E00, 0xFE01, 0x7C01, 0x7C00, 0xFC00, 1, 0x3C20, 0x3C09, 0xFBFF]).view(np.float16)
pq.write_table(pa.table({"half": halves}), "halves.parquet", store_schema=False)

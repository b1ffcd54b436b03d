"""Writes the foreign files in this folder. Each good one holds the same table."""
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather as feather

columns = {
    "seed": [1, 2, 3, 4],
    "type": ["word", "acronym", "word", None],
    "item": ["été", "a text of more than twelve bytes", None, ""],
    "value": [0.5, None, float("-inf"), -2.0],
    "ok": [True, False, None, True],
}

frame = pd.DataFrame(columns).astype({"type": pd.CategoricalDtype(["word", "unused", "acronym"]), "ok": "boolean"})
feather.write_feather(frame.set_axis([7, 3, 9, 1]), "pandas_lz4.arrow", compression="lz4", chunksize=3)
feather.write_feather(frame.drop(columns="seed").set_axis(pd.RangeIndex(1, 5, name="seed")), "pandas_index.arrow")
pl.DataFrame(columns).cast({"type": pl.Categorical}).write_ipc("polars_zstd.arrow", compression="zstd")
pl.DataFrame(columns).write_ipc("polars_lz4.arrow", compression="lz4")
pl.DataFrame(columns).write_ipc("polars.arrow")

# Dictionaries of numbers, with a null among their values, that grow from one batch to the next.
def batch(rows, values):
    arrays = {name: pa.array(column)[rows] for name, column in columns.items()}
    arrays["value"] = pa.DictionaryArray.from_arrays(pa.array(range(4), pa.uint16())[rows], columns["value"][:values])
    arrays["item"] = arrays["item"].cast(pa.large_string())
    return pa.record_batch(arrays)

batches = [batch(slice(0, 2), 2), batch(slice(2, 4), 4)]
with pa.ipc.new_file("pyarrow_delta.arrow", batches[0].schema, options=pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)) as out:
    for each in batches:
        out.write(each)

pd.DataFrame({"when": pd.to_datetime(["2020-01-01"])}).to_feather("bad_timestamp.arrow")
pd.DataFrame({"bin": pd.cut([1.0, 2.0], 2)}).to_feather("bad_cut.arrow")
pd.DataFrame({"none": [None, None], "coded": pd.Categorical([None, None], pd.Index([], dtype=object)), "x": [1, 2]}).to_feather("pandas_null.arrow")
pl.DataFrame({"many": [[1, 2]]}).write_ipc("bad_list.arrow")
pl.DataFrame(columns).write_ipc_stream("bad_stream.arrow")

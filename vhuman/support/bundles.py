"""Records of arrays that a kernel reaches by one number, so that one call can go through a whole crowd's.

A record is a NamedTuple whose fields are annotated with the array types below. numba's own lists of records would
do the same, but they compile anew in each process, and a call costs a microsecond for every few arrays in it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, cast, get_args, get_type_hints

import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic
from numba.np.numpy_support import as_dtype

Floats = Annotated[np.ndarray, np.float64, 1]
Floats2 = Annotated[np.ndarray, np.float64, 2]
Floats3 = Annotated[np.ndarray, np.float64, 3]
Singles = Annotated[np.ndarray, np.float32, 1]
Singles3 = Annotated[np.ndarray, np.float32, 3]
Ints = Annotated[np.ndarray, np.int64, 1]
Ints2 = Annotated[np.ndarray, np.int64, 2]
Flags = Annotated[np.ndarray, np.bool_, 1]

Record = TypeVar("Record", bound=tuple[np.ndarray, ...])


class Bundle(Generic[Record]):
    """Its `address` is good for as long as it lives. Change its arrays in place."""

    def __init__(self, record: Record) -> None:
        words: list[int] = []
        for array, (dtype, dimensions) in zip(record, _layout(type(record)), strict=True):
            if array.dtype != dtype or array.ndim != dimensions or not array.flags.c_contiguous:
                raise TypeError(f"{type(record).__name__} needs a contiguous {dtype} array of {dimensions} dimensions")
            words += (array.ctypes.data, *array.shape)
        self.arrays, self._words = record, np.array(words, np.int64)
        self.address = int(self._words.ctypes.data)

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a bundle holds addresses, which a copy would share")


def opener(kind: type[Record]) -> Callable[[int], Record]:
    """The function with which a kernel gets the record at an address. Use it in the record's own file."""
    members = [types.Array(from_dtype(dtype), dimensions, "C") for dtype, dimensions in _layout(kind)]
    result = types.BaseTuple.from_types(members, kind)  # type: ignore[no-untyped-call]

    def generate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        table = builder.inttoptr(arguments[0], context.get_value_type(types.int64).as_pointer())
        count = sum(1 + member.ndim for member in members)
        words = (builder.load(builder.gep(table, [context.get_constant(types.intp, k)])) for k in range(count))
        arrays = []
        for member in members:
            item, array = context.get_data_type(member.dtype), context.make_array(member)(context, builder)
            data, shape = builder.inttoptr(next(words), item.as_pointer()), [next(words) for _ in range(member.ndim)]
            strides = [size := context.get_constant(types.intp, as_dtype(member.dtype).itemsize)]
            for length in shape[:0:-1]:
                strides.insert(0, builder.mul(strides[0], length))
            context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
            arrays.append(array._getvalue())
        return context.make_tuple(builder, result, arrays)

    def open_record(_: object, address: object) -> tuple[object, object]:
        return result(types.int64), generate

    return cast(Callable[[int], Record], intrinsic(open_record))


@cache
def _layout(kind: type) -> list[tuple[np.dtype[Any], int]]:
    hints = (get_args(hint) for hint in get_type_hints(kind, include_extras=True).values())
    return [(np.dtype(dtype), dimensions) for _, dtype, dimensions in hints]

"""The shortcuts through numba's compiler give what Python and plain numba do."""

import os
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest
from numba.core import types
from numba.core.typed_passes import NativeLowering

from vhuman.support import compiler
from vhuman.support.jit import inlined, kernel, leaf

with_shortcuts = pytest.mark.skipif(not compiler.HAS_SHORTCUTS, reason="this numba takes no shortcuts")


class Pair(NamedTuple):
    first: np.ndarray
    second: np.ndarray


@inlined
def corner(table, i, j):
    return table[i, j]


@leaf
def corners(table):
    return corner(table, 0, -1) + 2 * corner(table, -1, 0) + table[1, -2] ** 2


@leaf
def positive(x):
    if x <= 0:
        raise ValueError("not positive")
    return x


def indexing(table, counts, k):
    table[k, -1], counts[-k], counts[np.int32(0)], counts[np.uint8(1)] = 7, 2.9, True, 3
    table[-2][k] += counts[k] // 2 + counts[-1] % 3
    return table[-k, k] + table[k][-1] + table[:, 1][-1] + table.T[0, k] + table[1:, ::2][-1, -1] + counts.sum()


def ranges(start, stop):
    total, again = 0, range(start, stop)
    for k in range(stop):
        total += k
    for k in again:
        total = 3 * total + k
    for n, k in enumerate(range(stop, start, -2)):
        total += n * k
    for k in range(start, stop, 3) if start > 0 else range(stop):
        total -= k
    for k in again:
        if k == 2:
            break
        total += len(again)
    return total


def aliases(pair, fresh):
    first, second = pair
    row = first[0]
    if fresh:
        row = np.ones(3)
    for k in range(len(second)):
        kept = second[k]
        second = second.copy()
    return row, kept, pair.first[1], Pair(first, second), pair


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
def test_items_are_read_and_written_as_numpy_does(dtype):
    given = np.arange(20, dtype=dtype).reshape(4, 5), np.arange(4)
    ours, numpys = ([array.copy() for array in given] for _ in range(2))
    assert kernel(indexing)(*ours, 2) == indexing(*numpys, 2)
    assert all(map(np.array_equal, ours, numpys))


def test_callees_take_arrays_of_every_layout():
    table = np.arange(24.0).reshape(4, 6)
    for each in (table, table.T, table[::2, ::2]):
        assert corners(each) == each[0, -1] + 2 * each[-1, 0] + each[1, -2] ** 2


def test_ranges_that_are_empty_backward_or_used_twice():
    compiled = kernel(ranges)
    for ends in ((0, 0), (0, 1), (-3, 4), (1, 9), (5, 2), (-6, -2)):
        assert compiled(*ends) == ranges(*ends)


@pytest.mark.parametrize("fresh", [False, True])
def test_arrays_live_as_long_as_what_is_returned_and_no_longer(fresh):
    compiled, pair = kernel(aliases), Pair(np.arange(6.0).reshape(2, 3), np.arange(9.0).reshape(3, 3))
    compiled(pair, fresh)
    before = [*map(sys.getrefcount, pair)]
    result = compiled(pair, fresh)
    np.testing.assert_equal(result, aliases(pair, fresh))
    assert sys.getrefcount(pair.first) > before[0]
    del result
    assert [*map(sys.getrefcount, pair)] == before


def test_a_callee_can_raise():
    @kernel
    def halved(x):
        return positive(x) / 2

    assert halved(3) == 1.5
    with pytest.raises(ValueError, match="not positive"):
        halved(-3)


def test_a_programs_own_numba_functions_call_kernels_and_are_called_by_them():
    usual = NativeLowering.run_pass, NativeLowering.lowering_class, types.BaseFunction.get_call_type
    table = np.arange(9.0).reshape(3, 3)
    assert numba.njit(lambda table: corners(table) + max(1.0, 2.0))(table) == corners(table) + 2
    assert calls_theirs(table) == theirs(table) + 1 == table.max() + 1
    assert usual == (NativeLowering.run_pass, NativeLowering.lowering_class, types.BaseFunction.get_call_type)


@numba.njit
def theirs(table):
    return table.max()


@kernel
def calls_theirs(table):
    return theirs(table) + 1


PROGRAM = """import sys
import numpy as np
from vhuman.support import compiler
from vhuman.support.jit import kernel

compiler.HAS_SHORTCUTS &= "plain" not in sys.argv

@kernel
def show(values):
    print(values.sum())

@kernel
def twice(count):
    show(np.ones(count))
    return 2 * count

@kernel
def hashed(word):
    return hash(word + "s")

print(twice(3), len(twice.stats.cache_hits), "numba.np.arraymath" in sys.modules)
if "hash" in sys.argv:
    print(hashed("word") == hash("words"))
if "inside" in sys.argv:
    callee, entry = (each.overloads[twice.signatures[0]] for each in (twice.callee, twice))
    print(callee.library.get_pointer_to_function(callee.fndesc.llvm_func_name))
    print(*[each.name[:11] for each in entry.library.get_defined_functions() if each.linkage.name == "external"])
"""


@pytest.fixture
def run(write, tmp_path):
    command, env = [sys.executable, write("program.py", PROGRAM)], os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    return lambda *words: subprocess.check_output([*command, *words], env=env, text=True).split()


@with_shortcuts
def test_only_the_wrapper_gets_machine_code_and_loading_it_imports_no_more_of_numba(run):
    assert run("inside") == ["3.0", "6", "0", "True", "0", "_ZN7cpython"]
    assert run() == ["3.0", "6", "1", "False"]


@with_shortcuts
def test_a_loaded_kernel_finds_the_symbols_that_numba_defines_on_import(run):
    assert run("hash")[-1] == run("hash")[-1] == "True"


def test_kernels_are_compiled_and_cached_without_the_shortcuts_too(run):
    assert [run("plain")[:3] for _ in range(2)] == [["3.0", "6", "0"], ["3.0", "6", "1"]]


def test_a_cached_kernel_needs_no_other_to_have_been_loaded(tmp_path):
    (script := tmp_path / "alone.py").write_text(
        "import numpy as np\n"
        "from vhuman.support.jit import kernel\n"
        "@kernel\n"
        "def alike(points):\n"
        "    return np.empty(len(points))\n"
        "print(len(alike(np.zeros(3))))\n"
    )
    for _ in ("compiled", "loaded"):
        assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "3\n"

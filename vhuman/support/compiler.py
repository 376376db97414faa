"""Shortcuts through numba's compiler, which halve the time to compile a kernel, and to load one.

They lean on numba's internals. So they are taken only with the versions in `VERSIONS`, and only while a kernel is
being compiled: a program's own numba functions are compiled as usual. `tests/support/test_compiler.py` checks them
against plain numba.
"""

# mypy: allow-untyped-calls, disable-error-code="attr-defined"

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from importlib import import_module
from types import CodeType, SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import cgutils, errors, ir, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.lowering import Lower
from numba.core.runtime import _nrt_python, rtsys
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

VERSIONS = (0, 62), (0, 68)  # the first and the last
HAS_SHORTCUTS = VERSIONS[0] <= numba.version_info.short <= VERSIONS[1]

_usual_lowering: Any = NativeLowering.run_pass
_usual_inlining: Any = InlineClosureLikes.run_pass
_usual_call_type: Any = types.BaseFunction.get_call_type
_UNCOLOURED = SimpleNamespace(**dict.fromkeys(("code", "errmsg", "filename", "indicate", "highlight", "reset"), str))
_signatures: dict[tuple[Any, ...], Any] = {}


@contextmanager
def shortcuts() -> Iterator[None]:
    """Within this, a function that Python cannot call is compiled no further than to LLVM's IR."""
    with (
        global_compiler_lock,
        _replaced(NativeLowering, "run_pass", _lower_to_ir),
        _replaced(NativeLowering, "lowering_class", _TerseLower),
        _replaced(errors, "_termcolor_inst", _UNCOLOURED),  # numba words an error for each statement, in case
        _replaced(NopythonRewrites, "run_pass", lambda *_: False),  # they fuse arithmetic on whole arrays
        _replaced(InlineClosureLikes, "run_pass", _inline_if_nested),
        _replaced(types.BaseFunction, "get_call_type", _remembered_call_type),
    ):
        yield


def with_wrapper(callee: Any) -> Any:
    """Turn numba's result for such a function into one with machine code, which Python can call."""
    context, function, codegen = callee.target_context, callee.fndesc, callee.codegen
    library = _Executable(codegen, function.llvm_cpython_wrapper_name)
    library.enable_object_caching()
    library.add_linking_library(callee.library)
    library.add_linking_library(rtsys.library)  # the wrapper counts references, even where the kernel does not
    context.create_cpython_wrapper(library, function, callee.environment, callee.call_helper, release_gil=True)
    entry_point = context.get_executable(library, function, callee.environment)
    entry = callee._replace(library=library, entry_point=entry_point, type_annotation=None, metadata={})
    for environment in entry._find_referenced_environments():
        codegen.set_env(environment.env_name, environment)
    if any("hashsecret" in variable.name for variable in library._final_module.global_variables):
        entry.reload_init.append(partial(import_module, "numba.cpython.hashing"))  # which defines that symbol
    return entry


class QuickCache(FunctionCache):
    """Loads a kernel without importing numba's implementations of Python and numpy, which only compiling needs."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        _name_runtime()
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def _name_runtime() -> None:
    """Tell LLVM where the C half of numba's runtime is. Each kernel has its own copy of the half that is compiled."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    usual = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, usual)


def _remembered_call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
    """numba tries dozens of templates each time that it meets an operator.

    A signature that comes from an `@overload` is not kept, since its code depends on the caller's options.
    """
    key = function, *args, *dict(kws).items()
    if (signature := _signatures.get(key)) is None:
        signature = _usual_call_type(function, context, args, kws)
        if function._impl_keys[signature.args] is not function.typing_key:
            return signature
    _signatures[key], function._impl_keys[signature.args] = signature, function.typing_key
    return signature


def _inline_if_nested(inlining: Any, state: Any) -> Any:
    """Only a function with a closure or a comprehension needs that pass, or one that numba has put together itself."""
    is_flat = state.bc is not None and not any(isinstance(own, CodeType) for own in state.func_id.code.co_consts)
    return False if is_flat and state.func_id.modname.startswith("vhuman.") else _usual_inlining(inlining, state)


def _lower_to_ir(lowering: Any, state: Any) -> Any:
    if state.library is None and state.flags.no_cpython_wrapper:
        state.library = _Linkable(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_cfunc_wrapper = True
    return _usual_lowering(lowering, state)


class _Library(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        """Only tidy each function: it is optimised in full once it has been linked."""
        ll_module.data_layout = self._codegen._data_layout
        for function in ll_module.functions:
            if not function.is_declaration:
                passes = llvm.create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_simplify_cfg_pass()
                passes.add_instruction_combine_pass()
                passes.add_refprune_pass()
                passes.run(function, self._codegen._pass_builder())


class _Linkable(_Library):
    """A callee's IR. numba would optimise it and make machine code for it at each level of a chain of calls."""

    codegen: Any = SimpleNamespace(set_env=lambda *_: None)  # there is no machine code to hold the environment

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With everything that it calls, directly or not."""
        libraries: list[Any] = [self]
        for library in libraries:
            if isinstance(library, _Linkable):
                libraries += [each for each in dict.fromkeys(library._linking_libraries) if each not in libraries]
        module = self._final_module.clone()
        for library in sorted(libraries[1:], key=lambda each: not isinstance(each, _Linkable)):
            is_linkable = isinstance(library, _Linkable)  # the others give only the functions that are wanted by then
            module.link_in(library._final_module if is_linkable else library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class _Executable(_Library):
    """A kernel with all of its callees. It is named after its wrapper, which is all that it exports."""

    def _optimize_final_module(self) -> None:
        """LLVM may change an internal function's arguments. So it is renamed, or other code might be bound to it."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and function.name.startswith("_Z"):
                function.linkage, function.name = "internal", f"internal.{function.name}"
        for variable in self._final_module.global_variables:
            if variable.name.startswith("_ZN08NumbaEnv"):  # to drop the unused, each of which costs an import to load
                variable.linkage = "linkonce_odr"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _get_module_for_linking(self) -> Any:
        """Nothing links to it, so the cache keeps only the wrapper's name in place of the IR."""
        return llvm.parse_assembly(f'@"{self.name}" = global i8 0')


class _TerseLower(Lower):
    """Writes shorter IR for what kernels mostly do: index arrays, loop over ranges, and pass arrays on."""

    def lower_inst(self, inst: Any) -> None:
        counts = self.context.enable_nrt
        if isinstance(inst, ir.Del):
            model = self.context.data_model_manager[self.typeof(inst.value)]
            if counts and model.contains_nrt_meminfo() and inst.value not in self._borrowed:
                super().lower_inst(inst)
        elif counts and isinstance(inst, ir.Assign) and inst.target.name in self._borrowed:
            with _replaced(self.context, "enable_nrt", False):
                super().lower_inst(inst)
        else:
            super().lower_inst(inst)

    @cached_property
    def _borrowed(self) -> set[str]:
        """Variables that only ever hold arguments or parts of them. The caller keeps those alive, uncounted."""
        values: dict[str, list[Any]] = {}
        for block in self.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                values.setdefault(assignment.target.name, []).append(assignment.value)
        borrowed: set[str] = set()
        for name in () if self.generator_info else values:
            if isinstance(self.typeof(name), types.Array | types.BaseTuple) and all(
                isinstance(value, ir.Arg) or self._source_of(value) in borrowed for value in values[name]
            ):
                borrowed.add(name)
        return borrowed

    def _source_of(self, value: Any) -> Any:
        """The name of the variable of which a value is an alias, a member or a row, if there is one."""
        if isinstance(value, ir.Var):
            return value.name
        if getattr(value, "op", "") not in ("getattr", "getitem", "static_getitem", "exhaust_iter"):
            return None
        whole = self.typeof(value.value.name)
        if isinstance(whole, types.Array) and value.op.endswith("getitem"):
            index = value.index if value.op == "getitem" else value.index_var
            return value.value.name if index is not None and self._integer_indices(index) else None
        return value.value.name if isinstance(whole, types.BaseTuple) else None

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._item_pointer(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        return self.context.cast(self.builder, self.builder.load(pointer), signature.return_type, resty)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        is_number = isinstance(self.typeof(value_var.name), types.Number)
        if not is_number or (pointer := self._item_pointer(target_var, index_var)) is None:
            return super().lower_setitem(target_var, index_var, value_var, signature)
        return self.builder.store(self._cast_var(value_var, self.typeof(target_var.name).dtype), pointer)

    def _integer_indices(self, index: Any) -> list[Any]:
        """The types of an index's members, if all are signed integers."""
        kind = self.typeof(index.name)
        kinds = list(kind.types) if isinstance(kind, types.BaseTuple) else [kind]
        return kinds if all(isinstance(each, types.Integer) and each.signed for each in kinds) else []

    def _item_pointer(self, array: Any, index: Any) -> Any:
        """To one number of a contiguous array, or else None."""
        kind, kinds, context, builder = (
            self.typeof(array.name),
            self._integer_indices(index),
            self.context,
            self.builder,
        )
        is_plain = type(kind) is types.Array and kind.layout == "C" and kind.aligned and not context.enable_boundscheck
        if not (is_plain and isinstance(kind.dtype, types.Number) and 0 < len(kinds) == kind.ndim):
            return None
        model, fields, indices = context.data_model_manager[kind], self.loadvar(array.name), self.loadvar(index.name)
        is_tuple, offset = isinstance(self.typeof(index.name), types.BaseTuple), None
        for axis, each in enumerate(kinds):
            length = builder.extract_value(fields, [model.get_field_position("shape"), axis])
            k = context.cast(builder, builder.extract_value(indices, axis) if is_tuple else indices, each, types.intp)
            if getattr(each, "literal_value", -1) < 0:  # it may count from the end
                k = builder.select(builder.icmp_signed("<", k, k.type(0)), builder.add(k, length), k)
            offset = k if offset is None else builder.add(builder.mul(offset, length), k)
        return builder.gep(model.get(builder, fields, "data"), [offset])

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """Of the operators on numbers, only powers have special code for constants."""
        if op not in (operator.pow, operator.ipow) and isinstance(self.typeof(expr.lhs.name), types.Number):
            expr.static_lhs = expr.static_rhs = ir.UNDEFINED
        return super().lower_binop(resty, expr, op)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        """A range is (start, stop, step). Its iterator is (pointer to the next, stop, step, pointer to the count)."""
        builder = self.builder
        if self._is_unit_range(expr):
            zero, one = (self.context.get_constant(types.int64, k) for k in (0, 1))
            ends = [self._cast_var(end, types.int64) for end in expr.args]
            return cgutils.make_anonymous_struct(builder, [zero, *ends, one][-3:])
        if expr.op == "getiter" and all(map(self._is_unit_range, self.func_ir._definitions[expr.value.name] or [None])):
            start, stop, step = cgutils.unpack_tuple(builder, self.loadvar(expr.value.name), 3)
            position, count = (cgutils.alloca_once_value(builder, k) for k in (start, builder.sub(stop, start)))
            return cgutils.make_anonymous_struct(builder, [position, stop, step, count])
        if expr.op == "iternext" and self.typeof(expr.value.name) == types.range_iter64_type:
            position, _, step, count = cgutils.unpack_tuple(builder, self.loadvar(expr.value.name), 4)
            value, left = builder.load(position), builder.load(count)
            with builder.if_then(is_valid := builder.icmp_signed(">", left, left.type(0))):
                builder.store(builder.add(value, step), position)
                builder.store(builder.sub(left, left.type(1), flags=["nsw"]), count)
            return cgutils.make_anonymous_struct(builder, [value, is_valid])
        return super().lower_expr(resty, expr)

    def _is_unit_range(self, expr: Any) -> bool:
        if getattr(expr, "op", "") != "call" or getattr(self.typeof(expr.func.name), "typing_key", None) is not range:
            return False
        is_wide = self.fndesc.calltypes[expr].return_type == types.range_state64_type
        return bool(is_wide and len(expr.args) < 3 and not expr.vararg)

"""Teaches numba records and tables: each is one pointer into the state, and every index is checked.

numba's own arrays carry a shape and strides through each call, which makes for ten times the code.
"""
# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="attr-defined, name-defined"

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import (
    RefType,
    iternext_impl,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
    signature,
)
from numba.extending import register_model

from sim.build.describe import dtype_of, offset_of
from sim.kernel.records import Declaration, Record, Table, fields_of
from sim.layout import WORD

I64 = ir.IntType(64)
FAILED = ir.IntType(32)(1)  # the status that a kernel function returns


class RecordType(types.Type):
    def __init__(self, record: type) -> None:
        self.record = record
        self.fields = {field.name: field for field in fields_of(record)}
        super().__init__(record.__module__ + "." + record.__name__)


class SequenceType(types.IterableType):
    def __init__(self, field: Declaration) -> None:
        self.item = type_of(Declaration("", field.item))
        self.stride = dtype_of(field.item).itemsize
        self.capacity = field.capacity
        self.is_table = field.sequence is Table
        super().__init__(f"{'Table' if self.is_table else 'Array'}[{self.item}, {self.capacity}]")

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        super().__init__(f"cursor({sequence})", sequence.item)


register_model(RecordType)(models.OpaqueModel)
register_model(SequenceType)(models.OpaqueModel)


@register_model(CursorType)
class CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: CursorType) -> None:
        members = [("sequence", cursor.sequence), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, cursor, members)


def type_of(field: Declaration) -> Any:
    if field.sequence:
        return SequenceType(field)
    if issubclass(field.item, Record):
        return RecordType(field.item)
    return types.boolean if field.item is bool else types.int64


def fail_if(builder: Any, condition: Any) -> None:
    with builder.if_then(condition, likely=False):
        builder.ret(FAILED)


def _moved(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [offset], inbounds=True)


def _tagged(builder: Any, access: Any, name: str) -> Any:
    """Tells LLVM that words of different names never overlap, so it can keep them in registers."""
    node = builder.module.add_metadata
    kind = node([name, node(["kernel"]), I64(0)])
    access.set_metadata("tbaa", node([kind, kind, I64(0)]))
    return access


def _load(builder: Any, pointer: Any, kind: Any, name: str) -> Any:
    if isinstance(kind, (RecordType, SequenceType)):
        return pointer
    word = _tagged(builder, builder.load(builder.bitcast(pointer, I64.as_pointer())), name)
    return builder.icmp_signed("!=", word, I64(0)) if kind == types.boolean else word


def _store(builder: Any, pointer: Any, value: Any, name: str) -> None:
    _tagged(
        builder, builder.store(builder.zext(value, I64), builder.bitcast(pointer, I64.as_pointer())), name
    )


def _length(builder: Any, kind: SequenceType, pointer: Any) -> Any:
    return _load(builder, pointer, types.int64, f"len {kind}") if kind.is_table else I64(kind.capacity)


def _place(builder: Any, kind: SequenceType, pointer: Any, index: Any) -> Any:
    return _moved(
        builder, pointer, builder.add(builder.mul(index, I64(kind.stride)), I64(WORD * kind.is_table))
    )


def _checked_place(builder: Any, kind: SequenceType, pointer: Any, index: Any) -> Any:
    fail_if(builder, builder.icmp_unsigned(">=", index, _length(builder, kind, pointer)))
    return _place(builder, kind, pointer, index)


def _grow(builder: Any, kind: SequenceType, pointer: Any) -> Any:
    """The place of a new last row."""
    length = _length(builder, kind, pointer)
    fail_if(builder, builder.icmp_unsigned(">=", length, I64(kind.capacity)))
    _store(builder, pointer, builder.add(length, I64(1)), f"len {kind}")
    return _place(builder, kind, pointer, length)


def _method(receiver: Any, name: str, result: Any, *parameters: Any) -> Any:
    class Method(AbstractTemplate):
        key = f"kernel.{name}"

        def generic(self, args: Any, keywords: Any) -> Any:
            return signature(result, *parameters, recvr=receiver)

    return types.BoundFunction(Method, receiver)


@infer_getattr
class RecordAttributes(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        if name == "clear":
            return _method(kind, name, types.none)
        return type_of(kind.fields[name]) if name in kind.fields else None


@infer_getattr
class TableAttributes(AttributeTemplate):
    key = SequenceType

    def generic_resolve(self, kind: SequenceType, name: str) -> Any:
        methods = {
            "add": (kind.item,),
            "append": (types.none, types.int64),
            "truncate": (types.none, types.int64),
        }
        if name == "full":
            return types.boolean
        return _method(kind, name, *methods[name]) if kind.is_table and name in methods else None


def _type_operator(function: Any, make_signature: Any) -> None:
    @infer_global(function)
    class Operator(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            return make_signature(args[0]) if args and isinstance(args[0], SequenceType) else None


_type_operator(len, lambda kind: signature(types.int64, kind))
_type_operator(operator.getitem, lambda kind: signature(kind.item, kind, types.int64))
_type_operator(operator.setitem, lambda kind: signature(types.none, kind, types.int64, kind.item))


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, kind: RecordType, pointer: Any, name: str) -> Any:
    place = _moved(builder, pointer, I64(offset_of(kind.record, name)))
    return _load(builder, place, type_of(kind.fields[name]), f"{kind}.{name}")


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, call: Any, args: Any, name: str) -> None:
    kind, given = call.args
    value = context.cast(builder, args[1], given, type_of(kind.fields[name]))
    _store(builder, _moved(builder, args[0], I64(offset_of(kind.record, name))), value, f"{kind}.{name}")


@lower_builtin("kernel.clear", RecordType)
def _clear(context: Any, builder: Any, call: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], I64(dtype_of(call.args[0].record).itemsize), 0)
    return context.get_dummy_value()


@lower_getattr_generic(SequenceType)
def _full(context: Any, builder: Any, kind: SequenceType, pointer: Any, name: str) -> Any:
    return builder.icmp_signed("==", _length(builder, kind, pointer), I64(kind.capacity))


@lower_builtin(len, SequenceType)
def _len(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return _length(builder, call.args[0], args[0])


@lower_builtin(operator.getitem, SequenceType, types.int64)
def _get_item(context: Any, builder: Any, call: Any, args: Any) -> Any:
    kind = call.args[0]
    return _load(builder, _checked_place(builder, kind, *args), kind.item, kind.name)


@lower_builtin(operator.setitem, SequenceType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, call: Any, args: Any) -> Any:
    kind = call.args[0]
    place = _checked_place(builder, kind, args[0], args[1])
    if isinstance(kind.item, RecordType):
        cgutils.raw_memmove(builder, place, args[2], I64(kind.stride), 1)
    else:
        _store(builder, place, args[2], kind.name)
    return context.get_dummy_value()


@lower_builtin("kernel.add", SequenceType)
def _add(context: Any, builder: Any, call: Any, args: Any) -> Any:
    place = _grow(builder, call.args[0], args[0])
    cgutils.memset(builder, place, I64(call.args[0].stride), 0)
    return place


@lower_builtin("kernel.append", SequenceType, types.int64)
def _append(context: Any, builder: Any, call: Any, args: Any) -> Any:
    _store(builder, _grow(builder, call.args[0], args[0]), args[1], call.args[0].name)
    return context.get_dummy_value()


@lower_builtin("kernel.truncate", SequenceType, types.int64)
def _truncate(context: Any, builder: Any, call: Any, args: Any) -> Any:
    fail_if(builder, builder.icmp_unsigned(">", args[1], _length(builder, call.args[0], args[0])))
    _store(builder, args[0], args[1], f"len {call.args[0]}")
    return context.get_dummy_value()


@lower_builtin("getiter", SequenceType)
def _start_loop(context: Any, builder: Any, call: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, call.return_type)
    cursor.sequence = args[0]
    cursor.index = cgutils.alloca_once_value(builder, I64(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, call: Any, args: Any, result: Any) -> None:
    """Like a Python list, a table may grow while it is walked."""
    kind = call.args[0].sequence
    cursor = context.make_helper(builder, call.args[0], value=args[0])
    index = builder.load(cursor.index)
    has_more = builder.icmp_signed("<", index, _length(builder, kind, cursor.sequence))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_load(builder, _place(builder, kind, cursor.sequence, index), kind.item, kind.name))
        builder.store(builder.add(index, I64(1)), cursor.index)

"""Python to LLVM IR with numba: each function once, with the signature of its annotations.

`numba.njit` would also make wrappers and machine code for each, and optimise every callee again in each of
its callers. Here a call is a plain external call, and the whole kernel is optimised once it is linked.
"""
# mypy: allow-subclassing-any, allow-untyped-decorators, disable-error-code="attr-defined"

import importlib
import pkgutil
from collections.abc import Callable
from enum import IntEnum
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, compiler, funcdesc, lowering, targetconfig, types
from numba.core import ir as numba_ir
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typed_passes import type_inference_stage
from numba.core.typing.templates import AbstractTemplate, ConcreteTemplate, infer_global, signature

import sim.kernel
from sim.build.pointers import FAILED, I64, fail_if, type_of
from sim.kernel.records import Declaration


def kernel_ir(on_progress: Callable[[float], None]) -> list[str]:
    """One module for each function."""
    functions = _kernel_functions()
    for function in functions:
        _declare(function)
    builtins = {"min": _extreme("<"), "max": _extreme(">"), "int": _widen()}
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    context = cpu_target.target_context.subtarget(enable_nrt=False, error_model=_FailOnZero())
    modules = []
    with targetconfig.ConfigStack().enter(compiler.Flags()):
        for function in functions:
            modules.append(_lower(context, function, builtins))
            on_progress(len(modules) / len(functions))
    return modules


def _kernel_functions() -> list[FunctionType]:
    names = sorted(
        module.name for module in pkgutil.iter_modules(sim.kernel.__path__) if module.name != "records"
    )
    modules = [importlib.import_module(f"sim.kernel.{name}") for name in names]
    return [
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, FunctionType) and member.__module__ == module.__name__
    ]


def _symbol(function: FunctionType) -> str:
    return f"{function.__module__}.{function.__name__}"


def _signature(function: FunctionType) -> Any:
    hints = get_type_hints(function, include_extras=True)
    result = hints.pop("return")
    parameters = [type_of(Declaration.parse(*entry)) for entry in hints.items()]
    return signature(
        types.none if result is type(None) else type_of(Declaration.parse("", result)), *parameters
    )


def _declare(function: FunctionType) -> None:
    """Lets other functions call it. A failure passes up through every caller."""
    declared = _signature(function)

    @infer_global(function)
    class Typing(ConcreteTemplate):
        cases = (declared,)
        unsafe_casting = False

    @lower_builtin(function, *declared.args)
    def call(context: Any, builder: Any, _: Any, args: Any) -> Any:
        convention = context.call_conv
        prototype = convention.get_function_type(declared.return_type, declared.args)
        callee = cgutils.get_or_insert_function(builder.module, prototype, _symbol(function))
        status, result = convention.call_function(builder, callee, declared.return_type, declared.args, args)
        fail_if(builder, builder.icmp_signed("==", status.code, FAILED))
        return result


def _on_integers(make: Callable[[Any, Any], Any]) -> Callable[..., None]:
    """A stand-in for a builtin. numba's own would be compiled apart, for each mix of argument types."""

    def builtin(*values: int) -> None: ...

    class Typing(AbstractTemplate):
        key = builtin

        def generic(self, args: Any, keywords: Any) -> Any:
            return signature(types.int64, *[types.int64] * len(args))

    infer_global(builtin, types.Function(Typing))
    lower_builtin(builtin, types.VarArg(types.int64))(lambda context, builder, _, args: make(builder, args))
    return builtin


def _extreme(beats: str) -> Callable[..., None]:
    def pick(builder: Any, values: Any) -> Any:
        return reduce(lambda one, two: builder.select(builder.icmp_signed(beats, one, two), one, two), values)

    return _on_integers(pick)


def _widen() -> Callable[..., None]:
    return _on_integers(lambda builder, values: builder.zext(values[0], I64))


class _FailOnZero:
    """numba's error model: a division by zero fails, as it does uncompiled."""

    raise_on_fp_zero_division = True

    def fp_zero_division(self, builder: Any, exc_args: Any = None, loc: Any = None) -> bool:
        builder.ret(FAILED)
        return True


def _as_constant(value: object) -> object:
    """An enum becomes a namespace of plain integers."""
    if not (isinstance(value, type) and issubclass(value, IntEnum)):
        return value
    namespace = ModuleType(value.__name__)
    vars(namespace).update({member.name: member.value for member in value})
    return namespace


class _Collector:
    """Takes the place of numba's code library, which would optimise and link."""

    def create_ir_module(self, name: str) -> Any:
        return ir.Module(name)

    def add_ir_module(self, module: Any) -> None:
        self.text = str(module)

    def add_linking_library(self, library: Any) -> None:
        """The kernel uses nothing of numba's runtime, and the backend checks that."""


def _loosen_constants(code: Any) -> None:
    """Or a variable that starts as a named constant could never hold another number."""
    for block in code.blocks.values():
        for statement in block.find_insts(numba_ir.Assign):
            source = statement.value
            if isinstance(source, (numba_ir.Global, numba_ir.Const)) and isinstance(source.value, int):
                statement.value = numba_ir.Const(source.value, source.loc, use_literal_type=False)


def _lower(context: Any, function: FunctionType, builtins: dict[str, Any]) -> str:
    names = function.__code__.co_names
    scope = {name: _as_constant(value) for name, value in function.__globals__.items() if name in names}
    code = compiler.run_frontend(
        FunctionType(function.__code__, scope | builtins | {"__name__": function.__module__})
    )
    _loosen_constants(code)
    declared = _signature(function)
    typed = type_inference_stage(context.typing_context, context, code, declared.args, declared.return_type)
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        code,
        typed.typemap,
        declared.return_type,
        typed.calltypes,
        mangler=lambda name, *args, **keywords: name,
        inline=False,
        noalias=False,
        abi_tags=(),
    )
    collector = _Collector()
    with context.push_code_library(collector):
        lowering.Lower(context, collector, descriptor, code, metadata={}).lower()
    return collector.text

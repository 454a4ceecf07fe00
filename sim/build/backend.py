"""The same LLVM IR, linked, optimised and lowered to each of the two targets."""

from typing import Any

import llvmlite.binding as llvm

from sim.engine import CALLS

WASM_TRIPLE = "wasm32-unknown-unknown"
WASM_FEATURES = "+bulk-memory,+bulk-memory-opt,+sign-ext,+mutable-globals"
# Called for each unit in the hottest loops. Their bounds checks make them look too large to LLVM.
INLINED = (
    *(
        "conditions.added",
        "conditions.all_hold",
        "conditions.amount_of",
        "conditions.read",
        "movement.advance",
    ),
    *("queries.gap_squared", "queries.health_share", "ranges.in_range", "ranges.watchers_of"),
    *(
        "signals.signal_about",
        "stats.modifier_of",
        "stats.stat_against",
        "targets._is_in_area",
        "targets._qualifies",
        "buffs.renew_buff",
        "measures.measure_of",
        "queries.buff_total",
    ),
)


def native_object(modules: list[str]) -> bytes:
    """For the baseline CPU of this architecture."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return _emit(modules, target.create_target_machine(opt=2, jit=True))


def wasm_module(modules: list[str]) -> bytes:
    """An unlinked object, which runtimes load as it is."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(WASM_TRIPLE)
    machine = target.create_target_machine(
        cpu="mvp", features=WASM_FEATURES, opt=2, reloc="static", codemodel="default"
    )
    return _emit(modules, machine)


def _emit(modules: list[str], machine: Any) -> bytes:
    kernel = _parse("", machine)
    for text in modules:
        kernel.link_in(_parse(text, machine))
    for item in [*kernel.functions, *kernel.global_variables]:
        if not item.is_declaration and item.name not in CALLS:
            item.linkage = "internal"
    for name in INLINED:
        kernel.get_function(f"sim.kernel.{name}").add_function_attribute("alwaysinline")
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(kernel, passes)
    kernel.verify()
    missing = [
        item.name for item in kernel.functions if item.is_declaration and not item.name.startswith("llvm.")
    ]
    if missing:
        raise LookupError(f"the kernel calls code from outside it: {missing}")
    return bytes(machine.emit_object(kernel))


def _parse(text: str, machine: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    return module

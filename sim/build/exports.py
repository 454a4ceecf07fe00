"""The module's six calls, in LLVM IR: the kernel's entry points, and the copying of packed records.

Each is `i32 call(ptr state, i32 argument)` and returns -1 on failure. The buffer follows the state.
"""

from sim.build.describe import TAPE_BYTES
from sim.kernel.battle import AT_CHECKPOINT, STOPPED
from sim.layout import WORD, Layout
from sim.spans import Span, spans

_HELPERS = """
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; Appends a span to the packed bytes, and returns their new length.
define i64 @pack(ptr %state, ptr %packed, i64 %at, i64 %offset, i64 %size, i64 %row_size) {
  %span = getelementptr i8, ptr %state, i64 %offset
  %count = load i64, ptr %span
  %rows = mul i64 %count, %row_size
  %bytes = add i64 %size, %rows
  %place = getelementptr i8, ptr %packed, i64 %at
  call void @llvm.memcpy.p0.p0.i64(ptr %place, ptr %span, i64 %bytes, i1 false)
  %end = add i64 %at, %bytes
  ret i64 %end
}

; The reverse. Returns -1, which every later call passes on, if the bytes run out or a table is too long.
define i64 @unpack(ptr %state, ptr %packed, i64 %at, i64 %length, i64 %offset, i64 %size, i64 %row_size,
                   i64 %capacity) {
  %has_word = icmp ult i64 %at, %length
  br i1 %has_word, label %measure, label %refuse
measure:
  %place = getelementptr i8, ptr %packed, i64 %at
  %word = load i64, ptr %place
  %is_table = icmp ne i64 %row_size, 0
  %count = select i1 %is_table, i64 %word, i64 0
  %rows = mul i64 %count, %row_size
  %bytes = add i64 %size, %rows
  %end = add i64 %at, %bytes
  %fits_table = icmp ule i64 %count, %capacity
  %fits_bytes = icmp ule i64 %end, %length
  %fits = and i1 %fits_table, %fits_bytes
  br i1 %fits, label %copy, label %refuse
copy:
  %span = getelementptr i8, ptr %state, i64 %offset
  call void @llvm.memcpy.p0.p0.i64(ptr %span, ptr %place, i64 %bytes, i1 false)
  ret i64 %end
refuse:
  ret i64 -1
}
"""

# numba's convention is `i32 status f(ptr result, ptr exception, arguments...)`.
_ENTRY = """
declare i32 @"sim.kernel.{module}.{function}"(ptr, ptr, ptr{parameter})
define i32 @{name}(ptr %state, i32 %argument) {attributes} {{
  %result = alloca i64
  %exception = alloca ptr
  %wide = sext i32 %argument to i64
  %status = call i32 @"sim.kernel.{module}.{function}"(ptr %result, ptr %exception, ptr %state{argument})
  %value = load i64, ptr %result
  %narrow = trunc i64 %value to i32
  %ok = icmp eq i32 %status, 0
  %answer = select i1 %ok, i32 %narrow, i32 -1
  ret i32 %answer
}}
"""

_CALLS = """
; Writes a frame: the live state's length as one word, then the live state. Returns the frame's length.
define i32 @frame(ptr %state, ptr %frame) noinline {{
  %packed = getelementptr i8, ptr %frame, i64 {word}
  %at0 = add i64 0, 0
{packs}
  store i64 %at{packed}, ptr %frame
  %length = trunc i64 %at{packed} to i32
  %whole = add i32 %length, {word}
  ret i32 %whole
}}

define i32 @capture(ptr %state, i32 %unused) "wasm-export-name"="capture" {{
  %buffer = getelementptr i8, ptr %state, i64 {state_size}
  %length = call i32 @frame(ptr %state, ptr %buffer)
  ret i32 %length
}}

define i32 @begin(ptr %state, i32 %argument) "wasm-export-name"="begin" {{
  %fits = icmp ule i32 %argument, {fixed_size}
  br i1 %fits, label %read, label %refuse
read:
  %length = zext i32 %argument to i64
  %packed = getelementptr i8, ptr %state, i64 {state_size}
{clears}
  %at0 = add i64 0, 0
{unpacks}
  %whole = icmp eq i64 %at{unpacked}, %length
  br i1 %whole, label %open, label %refuse
open:
  %answer = call i32 @open(ptr %state, i32 0)
  ret i32 %answer
refuse:
  ret i32 -1
}}

; Steps on, with a frame for each checkpoint, until it stops or the buffer is nearly full.
define i32 @play(ptr %state, i32 %until) "wasm-export-name"="play" {{
entry:
  %buffer = getelementptr i8, ptr %state, i64 {state_size}
  br label %step
step:
  %written = phi i32 [0, %entry], [%more, %record]
  %flags = call i32 @step(ptr %state, i32 %until)
  %failed = icmp slt i32 %flags, 0
  br i1 %failed, label %fail, label %stepped
stepped:
  %checkpoint = and i32 %flags, {at_checkpoint}
  %paused = icmp eq i32 %checkpoint, 0
  br i1 %paused, label %pause, label %record
record:
  %frame = getelementptr i8, ptr %buffer, i32 %written
  %length = call i32 @frame(ptr %state, ptr %frame)
  %more = add i32 %written, %length
  %stopped = and i32 %flags, {stopped}
  %running = icmp eq i32 %stopped, 0
  %has_room = icmp slt i32 %more, {tape}
  %again = and i1 %running, %has_room
  br i1 %again, label %step, label %done
done:
  ret i32 %more
pause:
  ret i32 %written
fail:
  ret i32 -1
}}
"""


def exports_ir(layout: Layout) -> str:
    live = spans(layout, "Live", layout.offsets["live"], digested_only=True)
    fixed = spans(layout, "Fixed", layout.offsets["fixed"])
    calls = _CALLS.format(
        word=WORD,
        state_size=layout.state_size,
        fixed_size=layout.size_of("Fixed"),
        tape=TAPE_BYTES,
        at_checkpoint=AT_CHECKPOINT,
        stopped=STOPPED,
        packs="\n".join(map(_pack, range(len(live)), live)),
        packed=len(live),
        unpacks="\n".join(map(_unpack, range(len(fixed)), fixed)),
        unpacked=len(fixed),
        clears="\n".join(map(_clear, spans(layout, "State", 0))),
    )
    entries = [
        ("open", "battle", "begin"),
        ("step", "battle", "step"),
        ("cut", "battle", "cut"),
        ("draw", "scene", "draw"),
    ]
    return _HELPERS + calls + "".join(_entry(*entry) for entry in entries)


def _entry(name: str, module: str, function: str) -> str:
    return _ENTRY.format(
        name=name,
        module=module,
        function=function,
        attributes="" if name == "open" else f'noinline "wasm-export-name"="{name}"',
        parameter=", i64" if name == "step" else "",
        argument=", i64 %wide" if name == "step" else "",
    )


def _pack(index: int, span: Span) -> str:
    where = f"i64 {span.offset}, i64 {span.size}, i64 {span.row_size}"
    return f"  %at{index + 1} = call i64 @pack(ptr %state, ptr %packed, i64 %at{index}, {where})"


def _unpack(index: int, span: Span) -> str:
    where = ", ".join(f"i64 {number}" for number in span)
    return (
        f"  %at{index + 1} = call i64 @unpack(ptr %state, ptr %packed, i64 %at{index}, i64 %length, {where})"
    )


def _clear(span: Span) -> str:
    """A table needs only its count cleared: rows are blanked as they are added."""
    return (
        f"  %span{span.offset} = getelementptr i8, ptr %state, i64 {span.offset}\n"
        f"  call void @llvm.memset.p0.i64(ptr %span{span.offset}, i8 0, i64 {span.size}, i1 false)"
    )

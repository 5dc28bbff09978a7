"""What each kind of target needs around a module of random functions to make a list of calls.

A call has the name of its `function`, the number of its `sample`, and the bits that are `expected`.
"""

import re
import struct

from ir.inputs import INPUT_SIZE
from ir.model import BUFFER_ALIGNMENT, OUTPUT_SIZE, UNWRITTEN

BUFFER = 'target("dx.RawBuffer", i32, 1, 0)'
UNWRITTEN_BITS = int.from_bytes(bytes([UNWRITTEN]) * OUTPUT_SIZE, "little")


def for_driver(text, calls, samples):
    """For Inputs/model_driver.c."""
    escape = "\\"
    data = [f'@sample{number} = constant [{INPUT_SIZE} x i8] c"{escape}{samples[number].hex(escape)}", '
            f"align {BUFFER_ALIGNMENT}" for number in sorted({call.sample for call in calls})]
    rows = [f"ptr {call.function}, ptr @sample{call.sample}" for call in calls]
    return "\n".join([text, f"@calls = constant [{2 * len(calls) + 1} x ptr] [{', '.join(rows)}, ptr null]", *data, ""])


def as_kernels(text):
    return re.sub(r"^define void (?=@f\d)", "define ptx_kernel void ", text, flags=re.M)


def launch_text(calls):
    launches = [f"launch {call.function[1:]} grid 1 block 1 args @in+{call.sample * INPUT_SIZE} "
                f"@out+{number * OUTPUT_SIZE}" for number, call in enumerate(calls)]
    return "\n".join(["buffer in file in.bin", "buffer out file blank.bin", *launches, "save out out.bin", ""])


def written_words(bits):
    return -(-((bits.value ^ UNWRITTEN_BITS) | bits.unknown | bits.poison).bit_length() // 32)


def shader_step(number, function, threads, start, words):
    """The threads in a mask call the function, and copy that many words of its output to their rows of the buffer."""
    return f"""  br label %test{number}
test{number}:
  %bit{number} = and i32 %thread_bit, {threads}
  %skips{number} = icmp eq i32 %bit{number}, 0
  %row{number} = mul i32 %thread, {words}
  %start{number} = add i32 %row{number}, {start}
  br i1 %skips{number}, label %done{number}, label %clear{number}
clear{number}:
  %i{number} = phi i32 [ 0, %test{number} ], [ %next_i{number}, %clear{number} ]
  %cleared{number} = getelementptr i32, ptr %out, i32 %i{number}
  store i32 {struct.unpack('<i', bytes([UNWRITTEN]) * 4)[0]}, ptr %cleared{number}
  %next_i{number} = add i32 %i{number}, 1
  %clears{number} = icmp ult i32 %next_i{number}, {words}
  br i1 %clears{number}, label %clear{number}, label %call{number}
call{number}:
  call void {function}(ptr %in, ptr %out)
  br label %copy{number}
copy{number}:
  %j{number} = phi i32 [ 0, %call{number} ], [ %next_j{number}, %copy{number} ]
  %source{number} = getelementptr i32, ptr %out, i32 %j{number}
  %word{number} = load i32, ptr %source{number}
  %index{number} = add i32 %start{number}, %j{number}
  %target{number} = call ptr @llvm.dx.resource.getpointer({BUFFER} %buffer, i32 %index{number})
  store i32 %word{number}, ptr %target{number}
  %next_j{number} = add i32 %j{number}, 1
  %copies{number} = icmp ult i32 %next_j{number}, {words}
  br i1 %copies{number}, label %copy{number}, label %done{number}
done{number}:
"""


def as_shader(text, calls, samples):
    """A thread for each sample. Returns the text, and for each call the slice of u0's bytes that has its output."""
    steps, places, start = [], [], 0
    for function in dict.fromkeys(call.function for call in calls):
        own = [call for call in calls if call.function == function]
        words = max(1, *(written_words(call.expected) for call in own))
        steps.append(shader_step(len(steps), function, sum(1 << call.sample for call in own), start, words))
        places += [slice(4 * (start + call.sample * words), 4 * (start + (call.sample + 1) * words)) for call in own]
        start += len(samples) * words
    numbers = [f"i32 {word}" for (word,) in struct.iter_unpack("<i", b"".join(samples))]
    return f"""target triple = "dxil-pc-shadermodel6.0-compute"
{text}
@samples = internal constant [{len(numbers)} x i32] [{', '.join(numbers)}]
define void @main() "hlsl.numthreads"="{len(samples)},1,1" "hlsl.shader"="compute" {{
  %out = alloca [{OUTPUT_SIZE // 4} x i32], align {BUFFER_ALIGNMENT}
  %buffer = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.flattened.thread.id.in.group()
  %thread_bit = shl i32 1, %thread
  %in = getelementptr [{INPUT_SIZE // 4} x i32], ptr @samples, i32 %thread
{''.join(steps)}  ret void
}}
""", places
